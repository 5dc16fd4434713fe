// Prints the seconds that the C library takes to generate COUNT levels as JSON. Usage: generate RECIPE.ron COUNT

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "levelwright.h"

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argument_count, char **arguments) {
    static uint8_t ron[1 << 22];
    LwRecipe *recipe;
    if (lw_recipe_load(ron, fread(ron, 1, sizeof ron, fopen(arguments[1], "rb")), &recipe)) return 1;
    uint32_t count = atoi(arguments[2]);
    // The first round fills the library's caches, as earlier rounds have done for Rust.
    double started;
    for (int round = 0; round < 2; round++) {
        started = now();
        for (uint32_t seed = 0; seed < count; seed++) {
            char *level;
            if (lw_recipe_generate(recipe, seed, &level)) return 1;
            lw_json_free(level);
        }
    }
    printf("%f", now() - started);
}
