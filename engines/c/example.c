// Loads a pack, generates a level from one of its recipes, and prints that as JSON.
//
//     cc example.c -Iinclude -Llib -llevelwright_c -Wl,-rpath,lib -o example
//     ./example ../godot/pack Dungeon

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "levelwright.h"

static void check(LwStatus status) {
    if (status != LW_STATUS_OK) {
        fprintf(stderr, "%s\n", lw_last_error());
        exit(1);
    }
}

// A game would read from its own archive or asset system here.
static LwFile read_file(const char *folder, const char *path) {
    char whole[4096];
    snprintf(whole, sizeof whole, "%s/%s", folder, path);
    FILE *file = fopen(whole, "rb");
    if (!file) {
        perror(whole);
        exit(1);
    }
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    uint8_t *bytes = malloc(size);
    LwFile result = {path, bytes, fread(bytes, 1, size, file)};
    fclose(file);
    return result;
}

static LwPack *load_pack(const char *folder) {
    LwFile manifest = read_file(folder, "pack.ron");
    char *paths;
    check(lw_pack_paths(manifest.bytes, manifest.length, &paths));

    // The answer is a JSON list. A pack's paths are plain, so it can be split with no JSON library.
    LwFile *files = malloc(strlen(paths) * sizeof *files);
    size_t count = 0;
    files[count++] = manifest;
    for (char *path = strtok(paths, "[]\","); path; path = strtok(NULL, "[]\",")) files[count++] = read_file(folder, path);

    LwPack *pack;
    check(lw_pack_load(files, count, &pack));
    while (count--) free((void *)files[count].bytes);
    free(files);
    lw_json_free(paths);
    return pack;
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: example PACK RECIPE\n", stderr);
        return 2;
    }
    LwPack *pack = load_pack(arguments[1]);
    LwRecipe *recipe;
    char *level;
    check(lw_pack_recipe(pack, arguments[2], &recipe));
    check(lw_recipe_generate(recipe, 7, &level));
    puts(level);
    lw_json_free(level);
    lw_recipe_free(recipe);
    lw_pack_free(pack);
}
