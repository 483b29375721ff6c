// The samples of a train/ exercise, and the loader that hands them to it.
#include "training.h"

#include "datasets/loader.h"

#include <stdlib.h>

// Enough for a loop that looks at other batches between its forward and backward passes.
enum { KEPT_BATCHES = 4 };

static struct {
    Loader loader;
    const Feed *feed;
    int epoch;
    long handed_out;
    HostBatch recent[KEPT_BATCHES];
} student;

static void *on_device(size_t bytes)
{
    void *memory = kernels->allocate(bytes);
    if (!memory)
        fault("out-of-memory", "No memory is left for the samples.");
    return memory;
}

// Receives `count` samples, and follows them with zeros up to `room`.
static Gathered receive_rows(Storage storage, int width, int count, int room)
{
    static char piece[1 << 16];
    size_t sample = stored_bytes(storage, width), bytes = sample * count;
    char *samples = on_device(sample * room);
    kernels->zero(samples, sample * room);
    for (size_t done = 0; done < bytes; done += sizeof piece) {
        size_t size = bytes - done < sizeof piece ? bytes - done : sizeof piece;
        receive(piece, size);
        kernels->upload(samples + done, piece, size);
    }
    float *batch = on_device(sizeof(float) * width * training_request.batch_size);
    return (Gathered){batch, samples, storage, width};
}

Feed receive_feed(int count, bool is_training)
{
    const TrainingRequest *request = &training_request;
    int size = request->batch_size, room = is_training ? count : (count + size - 1) / size * size;
    Feed feed = {.count = room, .shuffle = is_training};
    feed.x = receive_rows(request->features, request->inputs, count, room);
    feed.y = receive_rows(request->labels, request->outputs, is_training ? count : 0, room);
    return feed;
}

void free_feed(Feed *feed)
{
    kernels->release(feed->x.batch);
    kernels->release(feed->y.batch);
    kernels->release((void *)feed->x.samples);
    kernels->release((void *)feed->y.samples);
}

void read_batch(const Feed *feed, BatchPlace place, HostBatch *batch)
{
    static Cursor *cursor;
    if (!cursor)
        cursor = on_device(sizeof *cursor);
    if (!batch->x) {
        batch->x = allocate(sizeof(float) * feed->x.width * training_request.batch_size);
        batch->y = allocate(sizeof(float) * feed->y.width * training_request.batch_size);
    }
    batch->place = place;
    uint64_t key = gs_seed_for(training_request.seed, place.epoch);
    kernels->upload(cursor, &(Cursor){key, place.position, feed->count, feed->shuffle},
                    sizeof *cursor);
    kernels->gather(feed->x, feed->y, cursor, place.rows);
    kernels->download(batch->x, feed->x.batch, sizeof(float) * feed->x.width * place.rows);
    kernels->download(batch->y, feed->y.batch, sizeof(float) * feed->y.width * place.rows);
}

static bool start(Loader *loader, int epoch)
{
    (void)loader;
    student.epoch = epoch;
    return true;
}

static bool fill(Loader *loader, float *x, float *y, int rows)
{
    HostBatch *batch = &student.recent[student.handed_out++ % KEPT_BATCHES];
    read_batch(student.feed, (BatchPlace){student.epoch, loader->position - rows, rows}, batch);
    kernels->upload(x, batch->x, sizeof(float) * training_request.inputs * rows);
    kernels->upload(y, batch->y, sizeof(float) * training_request.outputs * rows);
    return true;
}

// The samples are needed after `train` has returned, even if it frees its loader.
static void keep(Loader *loader)
{
    (void)loader;
}

Loader *student_loader(const Feed *feed)
{
    static const LoaderKind KIND = {start, fill, keep, .capturable = false};
    const TrainingRequest *request = &training_request;
    size_t sample = stored_bytes(request->features, request->inputs) +
                    stored_bytes(request->labels, request->outputs);
    student.feed = feed;
    gs_loader_init(&student.loader, &KIND,
                   (LoaderInfo){.samples = feed->count,
                                .batch_size = request->batch_size,
                                .shape = request->shape,
                                .outputs = request->outputs,
                                .has_classes = request->labels == STORED_CLASSES,
                                .device = student_backend()->device,
                                .device_bytes = sample * feed->count});
    return &student.loader;
}

const HostBatch *recent_batch(int age)
{
    if (age >= KEPT_BATCHES || age >= student.handed_out)
        return NULL;
    return &student.recent[(student.handed_out - 1 - age) % KEPT_BATCHES];
}
