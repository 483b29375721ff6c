// Copies the settings to the host and passes them by value. Its kernel calls std::min.
#include <gradschool/ops.h>

#include <algorithm>

__device__ float2 updated(float2 state, float dw, Step step)
{
    float velocity = step.momentum * state.y + dw + step.weight_decay * state.x;
    return make_float2(state.x - step.rate * velocity, velocity);
}

__global__ void update(float *w, float *velocity, const float *dw, Step step, int n)
{
    int first = blockIdx.x * 256, end = std::min(first + 256, n);
    for (int i = first + threadIdx.x; i < end; i += blockDim.x) {
        float2 state = updated(make_float2(w[i], velocity[i]), dw[i], step);
        w[i] = state.x;
        velocity[i] = state.y;
    }
}

void sgd_update(float *w, float *velocity, const float *dw, const Step *step, int n)
{
    Step settings;
    cudaMemcpy(&settings, step, sizeof settings, cudaMemcpyDeviceToHost);
    update<<<n / 256 + 1, 128>>>(w, velocity, dw, settings, n);
}
