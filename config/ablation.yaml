# `robust` without each of its parts. docs/results.md says where the data goes.
experiment: ablation
datasets:
  - orl
  - {path: data/CroppedYale, name: yaleb, crop: false, sample: 600}
  - {path: data/cmu, name: "CMU, frontal", pattern: "**/{person:word}_straight_*", crop: true}
  - {path: data/lfw50, name: LFW-50}
recipes:
  - robust
  - {base: robust, name: no detail view, views: [pixels]}
  - {base: robust, name: no pixels view, views: [detail]}
  - {base: robust, name: equal view weights, weight_power: 0}
  - {base: robust, name: no mirror images, mirror: false}
  - {base: robust, name: no local contrast, local_contrast: 0}
  - {base: robust, name: no means, with_mean: false}
  - {base: robust, name: no overlap, overlap: []}
  - {base: robust, name: the paper's regions, regions: [1x1, 1x2, 2x1], overlap: []}
  - {base: robust, name: no whitening, whitening: 0, variants: []}
  - {base: robust, name: not shaded, variants: [soft, noisy, blocky, sunglasses]}
  - {base: robust, name: no sunglasses, variants: [soft, noisy, blocky, shaded]}
  - {base: robust, name: a random ELM, classifier: elm}
methods: [tksdl]
train_sizes: [1]
splits: 20
seed: 2027
strangers: 0
