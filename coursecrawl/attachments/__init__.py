"""The true type and the text of a downloaded file, read in a child process."""
