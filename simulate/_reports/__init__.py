"""Reports: blocks of content, and the forms in which they are written."""
