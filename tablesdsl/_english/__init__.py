"""Rules in English: from their own wording where that can be trusted, and else from their expressions."""
