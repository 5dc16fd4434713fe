// Levelwright's C interface. This file is generated from src/lib.rs.
//
// Text is UTF-8 and ends with a zero byte. Answers are JSON, as docs/engines.md describes them.
// A function that can fail returns a status, and lw_last_error() then says why.
// Its result goes to its last argument, which is set to NULL on failure. Free that with the lw_*_free of its type.
// Any pointer may be NULL, which is an error unless it is said to be optional. Any other must be valid.
// Threads may share an object, except during a call that takes it without `const`.

#ifndef LEVELWRIGHT_H
#define LEVELWRIGHT_H

#include <stddef.h>
#include <stdint.h>

typedef enum LwStatus {
  LW_STATUS_OK = 0,
  // A name, a value or a file's contents are wrong.
  LW_STATUS_INVALID = 1,
  // One of the pack's files is missing.
  LW_STATUS_MISSING_FILE = 2,
  // A later release wrote the file.
  LW_STATUS_NEWER_FORMAT = 3,
  // No draw from this seed passed the recipe's checks.
  LW_STATUS_NO_LEVEL = 4,
  // A pointer is NULL, or a text is not UTF-8.
  LW_STATUS_BAD_ARGUMENT = 5,
  // Levelwright itself has a fault.
  LW_STATUS_INTERNAL = 6,
} LwStatus;

// Picks levels from a pool, and can adapt to a player.
typedef struct LwDirector LwDirector;

// All that a designer exported.
typedef struct LwPack LwPack;

// What levels are generated from. It does not depend on the pack that it came from.
typedef struct LwRecipe LwRecipe;

// One of a pack's files.
typedef struct LwFile {
  // Its path inside the pack, such as `pack.ron`.
  const char *path;
  const uint8_t *bytes;
  size_t length;
} LwFile;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Returns the message of this thread's last failure. It lasts until the next one, and must not be freed.
const char *lw_last_error(void);

// Lists the paths that lw_pack_load needs beside `pack.ron`, given the bytes of that file.
enum LwStatus lw_pack_paths(const uint8_t *manifest, size_t length, char **json);

// Loads a pack from `pack.ron` and the files that lw_pack_paths lists. It keeps no pointer to them.
enum LwStatus lw_pack_load(const struct LwFile *files, size_t count, struct LwPack **pack);

// Lists the pack's levels, recipes, tables, campaigns and sprites.
enum LwStatus lw_pack_contents(const struct LwPack *pack, char **json);

// Reads a kept level.
enum LwStatus lw_pack_level(const struct LwPack *pack, const char *name_or_id, char **json);

// Builds a stage of the campaign that belongs to the recipe of this name. Stages count from 0.
enum LwStatus lw_pack_stage(const struct LwPack *pack,
                            const char *campaign,
                            uint32_t index,
                            char **json);

// Picks the tile of each cell of a dungeon from the pack's tile set. The answer is `null` if it has none.
enum LwStatus lw_pack_tiles(const struct LwPack *pack,
                            const char *level_json,
                            char **json);

// Makes a copy of one of the pack's recipes.
enum LwStatus lw_pack_recipe(const struct LwPack *pack, const char *name, struct LwRecipe **recipe);

// Loads a recipe from the bytes of its RON file.
enum LwStatus lw_recipe_load(const uint8_t *ron, size_t length, struct LwRecipe **recipe);

// Lists a recipe's parameters, with their limits and ranges.
enum LwStatus lw_recipe_parameters(const struct LwRecipe *recipe, char **json);

// Reads one of a recipe's tables.
enum LwStatus lw_recipe_table(const struct LwRecipe *recipe, const char *key, char **json);

// Sets a parameter or a table's cell to a value such as `12`, or to a range such as `30..60`.
enum LwStatus lw_recipe_set(struct LwRecipe *recipe, const char *key, const char *value);

// Generates a level. The same recipe and seed always give the same one.
enum LwStatus lw_recipe_generate(const struct LwRecipe *recipe, uint32_t seed, char **json);

// Asks for the wave that answers a situation such as `{"wave": 12, "towers": {"cannon": 6}}`.
enum LwStatus lw_recipe_next_wave(const struct LwRecipe *recipe,
                                  const char *situation_json,
                                  uint32_t seed,
                                  char **json);

// Asks for the next encounter. The logs are optional at the start, and after that come from the last answer.
enum LwStatus lw_recipe_next_encounter(const struct LwRecipe *recipe,
                                       const char *logs_json,
                                       uint32_t seed,
                                       char **json);

// Creates a director for a copy of a recipe. The options, such as `{"bot": "novice"}`, are optional.
enum LwStatus lw_director_new(const struct LwRecipe *recipe,
                              const char *options_json,
                              struct LwDirector **director);

// Picks a level for an aim such as `intensity=high` or `novice.deaths=3`. It may take some tenths of a second.
enum LwStatus lw_director_generate(const struct LwDirector *director,
                                   const char *aim,
                                   uint32_t seed,
                                   char **json);

// Takes in the player's results on a level, such as `{"completed": true}`, and gives the bots that they resemble.
enum LwStatus lw_director_observe(struct LwDirector *director,
                                  const char *level_json,
                                  const char *results_json,
                                  char **json);

// Frees an answer. Like the other three, it does nothing with NULL.
void lw_json_free(char *json);

// Frees a pack.
void lw_pack_free(struct LwPack *pack);

// Frees a recipe.
void lw_recipe_free(struct LwRecipe *recipe);

// Frees a director.
void lw_director_free(struct LwDirector *director);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LEVELWRIGHT_H */
