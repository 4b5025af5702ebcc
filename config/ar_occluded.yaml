# AR's sunglasses and scarves: train on the unoccluded shots of the first session, and test the
# occluded shots of both. Set `path`, or pass --data.
experiment: ar_occluded
datasets:
  - path: data/ar
    name: ar
    size: [110, 80]
    protocol:
      train: {shot: [1, 2, 3, 4, 5, 6, 7]}
      test: {condition: [sunglasses, scarf]}
    by: [condition, session]
recipes: [{name: paper, kernel_size: 26, n_atoms: 300, n_hidden: 700, metrics: prmhd}, robust]
methods: [lbp, src, crc, tkcrc1, tksdl]
