// Runs engines/Levelwright.cs on a pack's test vectors and levels, and prints how many answers it checked.

using System;
using System.Collections.Generic;
using System.Linq;
using Levelwright;
using Newtonsoft.Json.Linq;

static class Vectors
{
    static int answers;

    static void Expect(IEnumerable<double> found, IEnumerable<JToken> wanted, string what)
    {
        if (found.Count() != wanted.Count() || found.Zip(wanted, (a, b) => Math.Abs(a - (double)b)).Any(miss => !(miss < 1e-4)))
            throw new Exception(what + " differs");
        answers++;
    }

    static void Main(string[] arguments)
    {
        var pack = new Pack(arguments[0]);
        foreach (var recipe in pack.RecipesWith("director"))
            foreach (var test in pack.Load("vectors", recipe))
                Expect(pack.Director(recipe).Predict(test["inputs"].Select(input => (double)input).ToArray()), test["probabilities"], recipe);
        foreach (var level in pack.Levels("dungeon").Concat(pack.Levels("rooms")).Concat(pack.Levels("flow")))
            Expect(pack.Director((string)level["recipe"]).Predict(level), new[] { "p_low", "p_medium", "p_high" }.Select(key => level["metrics"][key]), (string)level["name"]);
        foreach (var recipe in pack.RecipesWith("wave_director"))
            foreach (var test in pack.Load("vectors", recipe))
            {
                var director = pack.WaveDirector(recipe);
                var counts = test["counts"].Select(count => (int)count).ToArray();
                var coverage = test["coverage"].Select(share => (double)share).ToArray();
                Expect(director.Hardest(counts).Select(priority => (double)priority), test["hardest"], recipe);
                Expect(director.Follow(counts, coverage, (int)test["budget"], (double)test["target"]).Select(priority => (double)priority), test["follower"], recipe);
            }
        // Shares of 12.5, 6.25 and 6.25 buy 1, 1 and 2 for 21, and the 4 that are left buy one more of the second.
        Expect(WaveDirector.Allocate(25, new[] { 11, 4, 3, 0 }, new[] { 0.5f, 0.25f, 0.25f, 1f }).Select(count => (double)count), new JArray(1, 2, 2, 0), "the purchase");
        Console.WriteLine(answers);
    }
}
