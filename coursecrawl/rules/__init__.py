"""The rule model, and finding and loading rule files."""
