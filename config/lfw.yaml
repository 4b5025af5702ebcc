# LFW's 6,000 pairs in ten folds. Set `path`, or pass --data. pairs.txt may lie in that folder, or in
# the one that you run in.
experiment: lfw
datasets:
  - {path: data/lfw, name: lfw, crop: true, pattern: "{person}/*", protocol: {pairs: pairs.txt}}
recipes: [robust]
methods: [eigenfaces, lbp, tksdl]
