# Covariance matrices, with one subject left out at a time. docs/spd.md builds eeg.npz. The two
# rivals need pyRiemann.
experiment: eeg
datasets:
  - {path: eeg.npz, protocol: {leave_out: subject}, by: subject}
recipes: [paper]
metrics: [airm, lerm]
methods:
  - tksdl
  - {name: mdm, estimator: "pyriemann.classification:MDM", input: matrices}
  - {name: tangent, estimator: "pyriemann.classification:TSClassifier", input: matrices}
