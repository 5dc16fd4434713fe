// Asks the C interface what tests/suite/engines.rs asks Rust, and checks its errors and its memory.
// Usage: answers PACK RECIPE... It must be built with -fsanitize=address.

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "levelwright.h"

#define MAX_FILES 256
#define OK(call) ((call) == LW_STATUS_OK ? (void)0 : (fprintf(stderr, "%s: %s\n", #call, lw_last_error()), exit(1)))
#define FAILS(call, status, words) assert((call) == (status) && strstr(lw_last_error(), (words)))
#define SAY(call) (OK(call), printf("= %s\n", json), lw_json_free(json))

size_t __sanitizer_get_current_allocated_bytes(void);

static char *json;

static LwFile read_file(const char *folder, const char *path) {
    char whole[4096];
    snprintf(whole, sizeof whole, "%s/%s", folder, path);
    FILE *file = fopen(whole, "rb");
    assert(file && fseek(file, 0, SEEK_END) == 0);
    size_t length = (size_t)ftell(file);
    uint8_t *bytes = malloc(length);
    rewind(file);
    assert(fread(bytes, 1, length, file) == length);
    fclose(file);
    return (LwFile){strdup(path), bytes, length};
}

static LwPack *load(const char *folder) {
    LwFile files[MAX_FILES] = {read_file(folder, "pack.ron")};
    size_t count = 1;
    OK(lw_pack_paths(files[0].bytes, files[0].length, &json));
    for (char *path = strtok(json, "[]\","); path; path = strtok(NULL, "[]\",")) files[count++] = read_file(folder, path);
    lw_json_free(json);

    LwPack *pack, *none = (LwPack *)files;
    OK(lw_pack_load(files, count, &pack));
    FAILS(lw_pack_load(files, count - 1, &none), LW_STATUS_MISSING_FILE, files[count - 1].path);
    assert(none == NULL);
    files[1].length--;
    FAILS(lw_pack_load(files, count, &none), LW_STATUS_INVALID, files[1].path);
    while (count--) free((void *)files[count].path), free((void *)files[count].bytes);
    return pack;
}

static LwRecipe *recipe_of(const LwPack *pack, const char *name) {
    LwRecipe *recipe;
    OK(lw_pack_recipe(pack, name, &recipe));
    return recipe;
}

static void ask_the_directors(const LwPack *pack) {
    LwRecipe *dungeons = recipe_of(pack, "Dungeon"), *waves = recipe_of(pack, "Waves"), *npcs = recipe_of(pack, "NPCs");
    LwDirector *by_play, *by_model;
    char *level, *fight;
    OK(lw_recipe_set(dungeons, "width", "40"));
    SAY(lw_recipe_table(dungeons, "species", &json));
    OK(lw_director_new(dungeons, "{\"pool\": 4, \"plays\": 60}", &by_play));
    OK(lw_director_new(dungeons, "{\"by\": \"model\"}", &by_model));
    OK(lw_director_generate(by_play, "intensity=high", 1, &level));
    printf("= %s\n", level);
    SAY(lw_pack_tiles(pack, level, &json));
    SAY(lw_director_observe(by_play, level, "{\"completed\": true, \"time_in_level\": 14}", &json));
    SAY(lw_director_generate(by_play, "intensity=low", 2, &json));
    SAY(lw_director_generate(by_model, "intensity=medium", 3, &json));
    SAY(lw_recipe_next_wave(waves, "{\"wave\": 12, \"towers\": {\"cannon\": 6}, \"placed\": [{\"slot\": 2, \"tower\": \"laser\"}]}", 7, &json));
    OK(lw_recipe_next_encounter(npcs, NULL, 7, &fight));
    *strstr(fight, ",\"after_loss\":") = '\0';
    SAY(lw_recipe_next_encounter(npcs, strstr(fight, "\"after_win\":") + strlen("\"after_win\":"), 7, &json));
    fight[strlen(fight)] = ',';
    SAY(lw_pack_stage(pack, "Dungeon", 1, &json));
    lw_json_free(level), lw_json_free(fight), lw_director_free(by_play), lw_director_free(by_model);
    lw_recipe_free(dungeons), lw_recipe_free(waves), lw_recipe_free(npcs);
}

// Makes ten calls, of which six fail.
static void make_ten_calls(const LwPack *pack, uint32_t seed) {
    LwRecipe *guns = recipe_of(pack, "Guns");
    OK(lw_recipe_set(guns, "magazine", "12"));
    OK(lw_recipe_generate(guns, seed, &json)), lw_json_free(json);
    OK(lw_pack_contents(pack, &json)), lw_json_free(json);
    FAILS(lw_recipe_generate(NULL, seed, &json), LW_STATUS_BAD_ARGUMENT, "recipe is null");
    FAILS(lw_recipe_generate(guns, seed, NULL), LW_STATUS_BAD_ARGUMENT, "is null");
    FAILS(lw_pack_level(pack, NULL, &json), LW_STATUS_BAD_ARGUMENT, "name_or_id is null");
    FAILS(lw_recipe_set(guns, "\xff\xfe", "1"), LW_STATUS_BAD_ARGUMENT, "key is not UTF-8");
    FAILS(lw_recipe_next_wave(guns, "{", seed, &json), LW_STATUS_INVALID, "situation");
    FAILS(lw_recipe_set(guns, "magazin", "1"), LW_STATUS_INVALID, "did you mean `magazine`");
    lw_json_free(json), lw_recipe_free(guns);
}

int main(int count, char **arguments) {
    LwPack *pack = load(arguments[1]);
    for (int name = 2; name < count; name++) {
        LwRecipe *recipe = recipe_of(pack, arguments[name]);
        for (uint32_t seed = 0; seed < 20; seed++) SAY(lw_recipe_generate(recipe, seed, &json));
        lw_recipe_free(recipe);
    }
    SAY(lw_pack_level(pack, "Dungeon 1", &json));
    ask_the_directors(pack);

    make_ten_calls(pack, 0);
    size_t before = __sanitizer_get_current_allocated_bytes();
    for (uint32_t seed = 0; seed < 1000; seed++) make_ten_calls(pack, seed);
    assert(__sanitizer_get_current_allocated_bytes() == before);
    lw_pack_free(pack);
}
