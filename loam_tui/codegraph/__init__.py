"""Code pages: one wiki page for each source file."""
