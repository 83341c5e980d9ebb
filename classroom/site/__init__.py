"""The course as a web site: the Python that it carries, and what its kernel makes up for."""
