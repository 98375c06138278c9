"""Who holds which pages, and what a page's bytes mean. Plain Python and numpy; no OpenCL."""
