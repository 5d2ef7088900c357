"""Where files come from: the network, OpenML or a mirror."""
