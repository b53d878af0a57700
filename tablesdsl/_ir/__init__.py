"""The typed rules that both engines run and that explanations describe."""
