# result.json and gradescope.json, beside this folder, are what release 1.0 made of work/.
assignments:
  - {name: old, exercises: [unit1]}
units:
  - number: 1
    title: Old
    lesson: old.md
    exercises:
      - {name: cpu/add, points: 2, hints: [a, b, c]}
      - {name: cpu/relu, points: 3, hints: [a, b, c]}
      - {name: cuda/mm_tiled, points: 10, hints: [a, b, c]}
