"""One file for each page, and for each tab of the explorer."""
