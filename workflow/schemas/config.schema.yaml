# Written by `make format` from src/tksdl/settings/.
$defs:
  Dataset:
    additionalProperties: false
    properties:
      anonymous:
        default: false
        description: Whether the data may leave out who is who. Each such image then counts as its own
          person.
        title: Anonymous
        type: boolean
      background:
        anyOf:
        - $ref: '#/$defs/Dataset'
        - type: 'null'
        default: null
        description: '[Other people''s images](../docs/models.md#a-background), as a path or such an entry,
          from

          which `robust` learns how one person''s vary.'
      by:
        anyOf:
        - items:
            maxLength: 80
            minLength: 1
            type: string
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Columns by which to break the CRR down.
        title: By
      columns:
        additionalProperties:
          items:
            maxLength: 80
            minLength: 1
            type: string
          minItems: 1
          type: array
        default: {}
        description: 'A sheet''s own headings for our columns, as in `{label: patient}` or

          `{label: [name, surname]}`.'
        propertyNames:
          enum:
          - path
          - label
          - age
          - split
          - left_eye_x
          - left_eye_y
          - right_eye_x
          - right_eye_y
          - box_x
          - box_y
          - box_width
          - box_height
        title: Columns
        type: object
      crop:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: Whether to find the face in each image and crop to it. `null` decides from a sample.
        title: Crop
      exclude:
        anyOf:
        - items:
            type: string
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Files to leave out, as names or patterns such as `ana/03.pgm` or `*_old.*`.
        title: Exclude
      name:
        description: Its name in tables and figures. Left out, it is the last part of `path`.
        maxLength: 80
        minLength: 1
        title: Name
        type: string
      only:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A text file that lists the images to use, one a line. It replaces `subset`.
        title: Only
      path:
        description: 'A folder, a zip or tar, a MATLAB or `.npz` file, or a CSV, TSV or Excel sheet. `tksdl:orl`
          is

          the packaged ORL set, and so is `orl` where nothing has that name.'
        minLength: 1
        title: Path
        type: string
      pattern:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'A [template](../docs/your-data.md#patterns) such as `{session}/{person}/*`, or a
          regular

          expression, for each file''s path below `path`. Files that do not match are left out.'
        title: Pattern
      person:
        anyOf:
        - maxLength: 80
          minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The one person whom all the images show.
        title: Person
      protocol:
        anyOf:
        - $ref: '#/$defs/Protocol'
        - type: 'null'
        default: null
        description: '[How it is split](../docs/protocols.md). `null` is the data''s own split, or random
          ones.'
      reproduces:
        anyOf:
        - enum:
          - table2
          - table3
          - table4
          type: string
        - type: 'null'
        default: null
        description: '`table2`, `table3` or `table4`: the paper''s table whose images these are. The packaged
          ORL,

          read as it is, has `table2`.'
        title: Reproduces
      sample:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Use only this many images, drawn at random but always alike. Those with an age come
          first.
        title: Sample
      show_faces:
        default: false
        description: Whether figures may show its faces. Reports get passed around, so only ORL's do unasked.
        title: Show Faces
        type: boolean
      size:
        anyOf:
        - maxItems: 2
          minItems: 2
          prefixItems:
          - minimum: 1
            type: integer
          - minimum: 1
            type: integer
          type: array
        - type: 'null'
        default: null
        description: The working size, `[height, width]`. `null` follows the images.
        title: Size
      subset:
        anyOf:
        - enum:
          - ar
          - feret
          type: string
        - type: 'null'
        default: null
        description: '`ar` or `feret`: choose images from that set as the paper''s experiment needs.'
        title: Subset
      worksheet:
        anyOf:
        - maxLength: 80
          minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The worksheet to read, where a workbook has several that could be meant.
        title: Worksheet
    required:
    - path
    - name
    title: Dataset
    type: object
  Degradations:
    additionalProperties: false
    properties:
      blur:
        anyOf:
        - items:
            exclusiveMinimum: 0
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: A Gaussian's σ, in pixels of the working size.
        title: Blur
      mask:
        anyOf:
        - items:
            exclusiveMinimum: 0
            lt: 1
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Cover this share of the area, from the bottom up, with light grey.
        title: Mask
      noise:
        anyOf:
        - items:
            exclusiveMinimum: 0
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: A Gaussian's σ, in grey levels.
        title: Noise
      occlusion:
        anyOf:
        - items:
            exclusiveMinimum: 0
            lt: 1
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Cover this share of the area, anywhere, with a square of texture.
        title: Occlusion
      resolution:
        anyOf:
        - items:
            exclusiveMinimum: 0
            gt: 1
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Reduce the image by this factor, and enlarge it again.
        title: Resolution
      shift:
        anyOf:
        - items:
            exclusiveMinimum: 0
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Move the image by this many pixels, in any direction.
        title: Shift
    title: Degradations
    type: object
  Klda:
    additionalProperties: false
    properties:
      age_groups:
        anyOf:
        - items:
            minimum: 1
            type: integer
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: 'The last age in each group but the oldest, as in `[25, 50]`. With these, a run is
          the age

          experiment on its first data set. `null` shows three ORL people instead.'
        title: Age Groups
      pooling:
        default: max
        description: 'How BIF pools each window: `max` or `std`.'
        enum:
        - max
        - std
        title: Pooling
        type: string
    title: Klda
    type: object
  Method:
    additionalProperties: false
    properties:
      draws:
        default: 1
        description: How often it is trained on each split, each time with another `random_state`.
        minimum: 1
        title: Draws
        type: integer
      estimator:
        anyOf:
        - type: string
        - type: 'null'
        description: '`file.py:name` or `package.module:name`: a scikit-learn classifier''s class, or
          a function

          that returns a classifier. `null` is the recipe''s classifier.'
        title: Estimator
      input:
        description: '[What it is trained on](../docs/comparison.md#methods): `pixels`, `images`, `features`,

          `matrices`, `part_distances`, `distances`, `kernel` or `codes`.'
        enum:
        - pixels
        - images
        - features
        - matrices
        - part_distances
        - distances
        - kernel
        - codes
        title: Input
        type: string
      name:
        description: 'One of the default methods, or `nearest`, `eigenfaces`, `fisherfaces` or `lbp`;
          or a new name

          for a method of your own.'
        maxLength: 80
        minLength: 1
        title: Name
        type: string
      params:
        additionalProperties: true
        default: {}
        description: Keyword arguments for `estimator`.
        title: Params
        type: object
    required:
    - name
    - estimator
    - input
    title: Method
    type: object
  MetricSettings:
    additionalProperties: false
    properties:
      distance:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: '`file.py:function`, from matrices X (m, d, d) and Y (n, d, d) to distances (m, n).'
        title: Distance
      embedding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: '`file.py:function`, from one matrix to an array. The distance is Euclidean between
          those.'
        title: Embedding
      name:
        description: '`airm`, `lerm`, `chol`, `frob` or `prmhd` for matrices; `euclidean` or `cosine`
          for vectors;

          or a new name for a metric of your own.'
        maxLength: 80
        minLength: 1
        title: Name
        type: string
    required:
    - name
    title: MetricSettings
    type: object
  Protocol:
    additionalProperties: false
    properties:
      folds:
        anyOf:
        - minimum: 2
          type: integer
        - type: 'null'
        default: null
        description: Test each image once, in this many folds that share out each person's images.
        title: Folds
      leave_out:
        anyOf:
        - maxLength: 80
          minLength: 1
          type: string
        - type: 'null'
        default: null
        description: Test each value of this column in turn, and train on the others.
        title: Leave Out
      pairs:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A file of pairs to verify, in the format of LFW's `pairs.txt`.
        title: Pairs
      test:
        anyOf:
        - additionalProperties:
            items:
              maxLength: 80
              minLength: 1
              type: string
            minItems: 1
            type: array
          propertyNames:
            maxLength: 80
            minLength: 1
          type: object
        - type: string
        - type: 'null'
        default: null
        description: The images to test, likewise. Left out, it is all the rest.
        title: Test
      train:
        anyOf:
        - additionalProperties:
            items:
              maxLength: 80
              minLength: 1
              type: string
            minItems: 1
            type: array
          propertyNames:
            maxLength: 80
            minLength: 1
          type: object
        - type: string
        - type: 'null'
        default: null
        description: 'The images to train on: values of columns, as in `{session: [1, 2]}`, or a file
          that lists

          them. Left out, it is all that `test` leaves.'
        title: Train
    title: Protocol
    type: object
  Recipe:
    additionalProperties: false
    properties:
      align:
        default: false
        description: 'Whether [loose head crops](../docs/your-data.md#framing) are cropped to the face,
          as photos

          are.'
        title: Align
        type: boolean
      bandwidth:
        additionalProperties:
          exclusiveMinimum: 0
          type: number
        default: {}
        description: 'γ of Eq. 13: one number, or one for each metric, as in `{airm: 490}`. Left out,
          it is learned

          from each split''s training images.'
        title: Bandwidth
        type: object
      bandwidth_scale:
        default: 2.0
        description: The learned γ is this x the median squared distance between training images.
        exclusiveMinimum: 0
        title: Bandwidth Scale
        type: number
      base:
        default: paper
        description: The built-in recipe that supplies the keys you leave out.
        title: Base
        type: string
      border:
        default: zeros
        description: 'What lies beyond the image: `zeros`, or its `edge` repeated.'
        enum:
        - zeros
        - edge
        title: Border
        type: string
      classifier:
        default: elm
        description: 'What classifies the codes: `elm`; `kernel_elm`, whose neurons sit on training codes
          and so

          are not random; or `svm`, a linear SVM.'
        enum:
        - elm
        - kernel_elm
        - svm
        title: Classifier
        type: string
      damping:
        default: 0.0
        description: 'A region that lies r times too far from the training mean is divided by r to this
          power.

          This or `whitening` makes GRCM under `lerm` [adapt](../docs/method.md#adaptation).'
        minimum: 0
        title: Damping
        type: number
      descriptor:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: '[In place of GRCM](../docs/comparison.md#descriptors): `file.py:function`, from
          one image to

          a vector, a matrix or a set of matrices; or an `.npz` of ready descriptors.'
        title: Descriptor
      draws:
        default: 5
        description: Random ELMs trained on each split. The CRR is their mean.
        minimum: 1
        title: Draws
        type: integer
      elm_ridge:
        default: 0.1
        description: The ELM's ridge, as a share of the mean squared length of the activations.
        exclusiveMinimum: 0
        title: Elm Ridge
        type: number
      even_scales:
        default: false
        description: Whether each scale's responses get the same strength in the image.
        title: Even Scales
        type: boolean
      fusion:
        default: sum_minus_max
        description: 'How the regions'' distances combine: `sum_minus_max` (Eq. 5) or `root_sum_square`.'
        enum:
        - sum_minus_max
        - root_sum_square
        title: Fusion
        type: string
      kernel_size:
        default:
        - 21
        - 21
        description: The filters' side in pixels, or `[height, width]`.
        maxItems: 2
        minItems: 2
        prefixItems:
        - minimum: 1
          type: integer
        - minimum: 1
          type: integer
        title: Kernel Size
        type: array
      local_contrast:
        anyOf:
        - le: 1
          minimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'If set, the responses'' square roots are divided by their mean at the pixel to this
          power, and

          by their mean in the image to the rest of 1.'
        title: Local Contrast
      max_frequency:
        default: 1.5707963267948966
        description: k_max, the finest scale's frequency in radians a pixel.
        exclusiveMinimum: 0
        title: Max Frequency
        type: number
      metrics:
        default:
        - distance: null
          embedding: null
          name: prmhd
        - distance: null
          embedding: null
          name: airm
        - distance: null
          embedding: null
          name: lerm
        - distance: null
          embedding: null
          name: chol
        - distance: null
          embedding: null
          name: frob
        description: What a run compares unless it sets `metrics`. The first is the one `FaceRecognizer`
          uses.
        items:
          $ref: '#/$defs/MetricSettings'
        minItems: 1
        title: Metrics
        type: array
      mirror:
        default: false
        description: Whether to train on each image's mirror image too.
        title: Mirror
        type: boolean
      n_atoms:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'b, the dictionary''s size. `null` is three a person, as in the paper: 120 for ORL.'
        title: N Atoms
      n_hidden:
        default: 1000
        description: h, the ELM's neurons.
        minimum: 1
        title: N Hidden
        type: integer
      n_orientations:
        default: 8
        description: Gabor orientations.
        minimum: 1
        title: N Orientations
        type: integer
      n_scales:
        default: 5
        description: Gabor scales.
        minimum: 1
        title: N Scales
        type: integer
      name:
        description: Its name in the tables. Left out, it is the base's, with `-changed` if that is so.
        maxLength: 80
        minLength: 1
        title: Name
        type: string
      overlap:
        default: []
        description: The views whose regions are larger, and share half with each neighbour.
        items:
          enum:
          - pixels
          - detail
          type: string
        title: Overlap
        type: array
      params:
        additionalProperties: true
        default: {}
        description: Keyword arguments for `descriptor`.
        title: Params
        type: object
      regions:
        default:
        - 1x1
        - 1x2
        - 2x1
        description: 'Grids as `ROWSxCOLUMNS`; each cell is a region. The default is whole, left, right,
          top and

          bottom.'
        items:
          type: string
        minItems: 1
        title: Regions
        type: array
      reproduces:
        anyOf:
        - enum:
          - table2
          - table3
          - table4
          type: string
        - type: 'null'
        default: null
        description: '`table2`, `table3` or `table4`: the paper''s table whose settings these are. Its
          figures then

          stand beside ours, on a data set that says the same. `paper`, unchanged, has `table2`.'
        title: Reproduces
      resize_to:
        anyOf:
        - le: 320
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Resize each image to about this many pixels squared, but to at most twice its size.
        title: Resize To
      ridge:
        default: 0.0001
        description: Added to each covariance's diagonal.
        exclusiveMinimum: 0
        title: Ridge
        type: number
      sigma:
        default: 6.283185307179586
        description: σ, the envelope's width in radians of the wave.
        exclusiveMinimum: 0
        title: Sigma
        type: number
      spacing:
        default: 1.4142135623730951
        description: f, the ratio between neighbouring scales.
        exclusiveMinimum: 0
        title: Spacing
        type: number
      sparsity:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: λ of Eq. 22. `null` learns it from each split's training codes.
        title: Sparsity
      sparsity_scale:
        default: 0.1
        description: The learned λ is this x the root mean square of the centred training codes.
        minimum: 0
        title: Sparsity Scale
        type: number
      stride:
        default: 1
        description: Keep the responses at every so many pixels.
        minimum: 1
        title: Stride
        type: integer
      svm_c:
        default: 1.0
        description: The SVM's C.
        exclusiveMinimum: 0
        title: Svm C
        type: number
      variants:
        default: []
        description: 'Damage to the training images that `whitening` learns to ignore too: `soft`, `noisy`,

          `blocky`, `shaded` or `sunglasses`.'
        items:
          enum:
          - soft
          - noisy
          - blocky
          - shaded
          - sunglasses
          type: string
        title: Variants
        type: array
      views:
        default:
        - pixels
        description: 'What is filtered: `pixels`, or their logarithm''s fine `detail`.'
        items:
          enum:
          - pixels
          - detail
          type: string
        minItems: 1
        title: Views
        type: array
      weight_power:
        default: 4.0
        description: 'A view''s weight is this power of how well it separates the training people.

          0 weighs all alike.'
        minimum: 0
        title: Weight Power
        type: number
      whitening:
        default: 0.0
        description: How strongly to ignore the ways in which one person's images vary.
        minimum: 0
        title: Whitening
        type: number
      with_mean:
        default: false
        description: Whether to fold each region's mean into its matrix.
        title: With Mean
        type: boolean
      zero_mean:
        default: false
        description: Whether each filter sums to exactly zero, and so ignores brightness.
        title: Zero Mean
        type: boolean
    required:
    - name
    title: Recipe
    type: object
  Sweeps:
    additionalProperties: false
    properties:
      bandwidth:
        anyOf:
        - items:
            exclusiveMinimum: 0
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Values of γ.
        title: Bandwidth
      bandwidth_scale:
        anyOf:
        - items:
            exclusiveMinimum: 0
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Values of γ, as multiples of the median squared distance.
        title: Bandwidth Scale
      n_atoms:
        anyOf:
        - items:
            minimum: 1
            type: integer
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Values of b.
        title: N Atoms
      n_hidden:
        anyOf:
        - items:
            minimum: 1
            type: integer
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Values of h.
        title: N Hidden
      sparsity:
        anyOf:
        - items:
            minimum: 0
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Values of λ.
        title: Sparsity
      sparsity_scale:
        anyOf:
        - items:
            minimum: 0
            type: number
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Values of λ, as multiples of the codes' root mean square.
        title: Sparsity Scale
    title: Sweeps
    type: object
additionalProperties: false
properties:
  datasets:
    default:
    - tksdl:orl
    description: Each is `orl`, a path, or a mapping of the data set keys.
    items:
      $ref: '#/$defs/Dataset'
    minItems: 1
    title: Datasets
    type: array
  degradations:
    $ref: '#/$defs/Degradations'
    default:
      blur:
      - 1.0
      - 2.0
      - 3.0
      mask: null
      noise:
      - 5.0
      - 15.0
      occlusion:
      - 0.1
      - 0.3
      resolution:
      - 2.0
      - 4.0
      shift:
      - 2.0
      - 4.0
    description: What the target `degraded` does to the test images, one level at a time.
  experiment:
    anyOf:
    - maxLength: 80
      minLength: 1
      type: string
    - type: 'null'
    default: null
    description: A sub-folder of `results` for this run's tables, figures and report. The cache is shared.
    title: Experiment
  klda:
    $ref: '#/$defs/Klda'
    default:
      age_groups: null
      pooling: max
    description: What the target `klda` shows.
  methods:
    default:
    - src
    - ksrc
    - crc
    - kcrc
    - tkcrc1
    - tkcrc2
    - klda
    - tksdl
    description: Each is a method's name, or a mapping of the method keys.
    items:
      $ref: '#/$defs/Method'
    minItems: 1
    title: Methods
    type: array
  metrics:
    anyOf:
    - items:
        $ref: '#/$defs/MetricSettings'
      minItems: 1
      type: array
    - type: 'null'
    default: null
    description: 'Each is a metric''s name, or a mapping of the metric keys. `null` is each recipe''s
      own.

      Vectors get `euclidean` unless a metric for vectors is listed.'
    title: Metrics
  recipes:
    default:
    - paper
    - robust
    description: Each is a built-in recipe's name, or a mapping of the recipe keys.
    items:
      $ref: '#/$defs/Recipe'
    minItems: 1
    title: Recipes
    type: array
  seed:
    default: 0
    description: Seeds the splits, the ELMs and the bootstrap.
    minimum: 0
    title: Seed
    type: integer
  splits:
    default: 50
    description: Random splits for each training size.
    minimum: 1
    title: Splits
    type: integer
  strangers:
    default: 0.25
    description: 'For [open-set identification](../docs/protocols.md#strangers), every tenth split is
      run again

      with this share of the people held out of training.'
    lt: 1
    minimum: 0
    title: Strangers
    type: number
  sweeps:
    $ref: '#/$defs/Sweeps'
    default:
      bandwidth: null
      bandwidth_scale:
      - 0.125
      - 0.5
      - 2.0
      - 8.0
      - 32.0
      n_atoms:
      - 10
      - 20
      - 40
      - 80
      - 120
      n_hidden:
      - 30
      - 100
      - 300
      - 1000
      - 3000
      sparsity: null
      sparsity_scale:
      - 0.0
      - 0.1
      - 0.25
      - 0.5
      - 1.0
    description: What the target `sweeps` varies, one setting at a time.
  train_sizes:
    default:
    - 1
    - 2
    - 3
    - 4
    - 5
    description: Training images a person. The rest are tested.
    items:
      minimum: 1
      type: integer
    minItems: 1
    title: Train Sizes
    type: array
title: Config
type: object
