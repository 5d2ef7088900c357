"""Downloads, file readers, generators, splits and feature maps."""
