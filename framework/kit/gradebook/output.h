// The gradebook's folder, in which nothing that a person wrote is ever replaced. It keeps a list of
// all that we wrote there, and any other file is somebody's.
#ifndef GRADEBOOK_OUTPUT_H
#define GRADEBOOK_OUTPUT_H

#include "class.h"

// Writes nothing. Reads the last run's record, and refuses a folder that is another assignment's,
// or in which one of the files at the top is not ours.
bool gs_output_open(Class *class);
void gs_output_free(Output *output);

// Call it before the first write.
bool gs_output_begin(Class *class);

// `name` is a path in the folder, and `size` -1 for a string. If somebody has edited the file, it
// stays and is listed, and ours goes under unedited/.
bool gs_output_write(Class *class, const char *name, const char *bytes, gssize size);

// Removes what an earlier run wrote and this one did not, if nobody has edited it and it is no
// carried student's.
bool gs_output_sweep(Class *class);

#endif
