// Name a motif wherever it stands in the picture.   Lesson: handouts/06-vision.md#images
// Check your work:  gradschool check train/images
//
// A batch has x, 32 × 28 × 28 × 3, from 0 to 1, and y, 32 × 10, one-hot. Name 72% of the held-out
// pictures. The first steps are then run again on your CUDA kernels.
#include <gradschool/task.h>

#include <math.h>

// predict needs the parameters that train makes, so keep them in static variables here.

// The network's logits for a batch: one row for each picture, and one column for each class.
Tensor *predict(Tape *tape, Tensor *x)
{
    TODO();
    return NULL;
}

// Makes the model, trains it on the loader's batches, and returns it.
Model *train(Backend *backend, Loader *loader, Random *random)
{
    TODO();
    return NULL;
}
