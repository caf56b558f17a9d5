"""The user's answers, from the page or the sheet."""
