// Generates a level from a recipe's file, and prints it as JSON.
//
//     cc example.c -Iinclude -Llib -llevelwright_c -Wl,-rpath,lib -o example
//     ./example pack/recipes/dungeon-dungeon.ron

#include <stdio.h>

#include "levelwright.h"

int main(int count, char **arguments) {
    static uint8_t ron[1 << 22];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) {
        fputs("usage: example RECIPE.ron\n", stderr);
        return 2;
    }
    size_t length = fread(ron, 1, sizeof ron, file);
    fclose(file);

    LwRecipe *recipe = NULL;
    char *level = NULL;
    int failed = lw_recipe_load(ron, length, &recipe) || lw_recipe_generate(recipe, 7, &level);
    fprintf(failed ? stderr : stdout, "%s\n", failed ? lw_last_error() : level);
    lw_json_free(level);
    lw_recipe_free(recipe);
    return failed;
}
