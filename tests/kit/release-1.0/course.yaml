assignments:
  - {name: one, exercises: [cpu/add], points: 30}
units:
  - number: 1
    title: Operators
    lesson: handouts/01-operators.md
    exercises:
      - {name: cpu/add, points: 2, hints: [a, b, c]}
