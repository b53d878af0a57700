"""Documents of words and boards, as text, Markdown or HTML."""
