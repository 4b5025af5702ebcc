# Extended Yale B, cropped: train on each person's frontal light, and test each lighting subset.
# Set `path`, or pass --data.
experiment: yaleb
datasets:
  - path: data/CroppedYale
    name: yaleb
    crop: false
    protocol: {train: {azimuth: 0, elevation: 0}}
    by: subset
recipes: [{name: paper, metrics: prmhd}, robust]
methods: [nearest, fisherfaces, lbp, src, crc, tkcrc1, tksdl]
