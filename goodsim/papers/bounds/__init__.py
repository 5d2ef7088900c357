"""The stability bounds of SLLC and GESL, against the size of the training sample."""
