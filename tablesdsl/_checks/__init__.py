"""What `tablesdsl check` looks for beyond what loading one variant finds."""
