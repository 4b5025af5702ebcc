experiment: plugins
splits: 10
metrics:
  - prmhd
  - {name: stein, distance: "examples/plugins.py:stein"}
  - {name: root, embedding: "examples/plugins.py:square_root"}
methods:
  - tksdl
  - tkcrc1
  - {name: neighbour, estimator: "examples/plugins.py:nearest_neighbour", input: distances}
  - {name: ridge, estimator: "sklearn.linear_model:RidgeClassifier", input: codes, params: {alpha: 0.01}}
