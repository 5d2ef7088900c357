# Balcan's claim, on real similarities that are no kernels.

experiments:
  matrices:
    datasets: [aural-sonar, protein, voting]
    methods: [precomputed, svm-clip, svm-flip, svm-shift, majority]
    reference: [svm-clip]
    splits: 50

datasets:
  aural-sonar: &chen
    label: Aural sonar
    kind: matrix
    holds: similarities
    target: C
    file:
      url: https://raw.githubusercontent.com/Lcrypto/Classical-and-Quantum-Topology-ML-toric-spherical/068427e220a4e21b676020c306ade6b68cbd9d67/LDPC_PEG_ACE_SF_CHORD_TSVD/square_matrices/dense_graph/AuraSonar.mat
      name: chen2009/AuraSonar.mat
      sha256: b7fc590266a9fa97f5d1154ffdb8160eed186579f526ffcf009e6c126e7e1cb5
    split: { test: 0.2 }
    note: From Chen et al. (2009), in a third party's re-saved copy that was not compared with the original.
  protein:
    <<: *chen
    label: Protein
    file:
      url: https://raw.githubusercontent.com/Lcrypto/Classical-and-Quantum-Topology-ML-toric-spherical/068427e220a4e21b676020c306ade6b68cbd9d67/LDPC_PEG_ACE_SF_CHORD_TSVD/square_matrices/dense_graph/Protein.mat
      name: chen2009/Protein.mat
      sha256: 3f180796d442e4f2613dbecca60e4e5cfe5a5f2e79b6c9f2f5202bc9e0daa9cc
  voting:
    <<: *chen
    label: Voting
    file:
      url: https://raw.githubusercontent.com/Lcrypto/Classical-and-Quantum-Topology-ML-toric-spherical/068427e220a4e21b676020c306ade6b68cbd9d67/LDPC_PEG_ACE_SF_CHORD_TSVD/square_matrices/dense_graph/Voting.mat
      name: chen2009/Voting.mat
      sha256: 1d2eaf9d9a8a0d4ff1133552f147c59d330da679ef237e989fb90d59658a9464
