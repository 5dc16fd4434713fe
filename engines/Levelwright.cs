// Loads a Levelwright pack that was exported with JSON, and evaluates its intensity and wave directors.
// It needs Json.NET, which Unity has as com.unity.nuget.newtonsoft-json and Godot gets from NuGet.
// It works by itself, and the Unity package adds typed levels, tables and generation to it.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Levelwright
{
    public sealed partial class Pack
    {
        const int Format = 1;

        readonly Func<string, byte[]> read;
        readonly JObject manifest;

        public Pack(string folder) : this(path => ReadFile(folder, path)) { }

        /// <param name="read">Gives the bytes at a path inside the pack, from wherever your engine keeps them.</param>
        public Pack(Func<string, byte[]> read)
        {
            this.read = read;
            manifest = (JObject)Parse(read("pack.json"));
            if ((int)manifest["format"] > Format)
                throw new InvalidDataException("pack.json comes from a later Levelwright: update Levelwright.cs");
            // All at once, so that a pack that is half old and half new never loads.
            foreach (var file in manifest["files"].Where(file => ((string)file["path"]).EndsWith(".json", StringComparison.Ordinal)))
                Checked(file);
        }

        public string Name { get { return (string)manifest["name"]; } }
        public string Version { get { return (string)manifest["version"]; } }

        /// <summary>The kept levels, or those of one kind such as "dungeon".</summary>
        public IEnumerable<JObject> Levels(string kind = null)
        {
            return Files("level").Where(file => kind == null || (string)file["kind"] == kind).Select(file => (JObject)Parse(Checked(file)));
        }

        /// <summary>The names of the recipes that have a "director" or a "wave_director".</summary>
        public IEnumerable<string> RecipesWith(string part) { return Files(part).Select(file => (string)file["name"]); }

        public Director Director(string recipe) { return new Director(Load("director", recipe)); }
        public WaveDirector WaveDirector(string recipe) { return new WaveDirector(Load("wave_director", recipe)); }

        /// <summary>The level, recipe, campaign or test vectors of that name. A level's id does too.</summary>
        public JToken Load(string part, string name)
        {
            var found = Files(part).Where(file => (string)file["name"] == name || (string)file["id"] == name).ToArray();
            if (found.Length != 1) throw new KeyNotFoundException("the pack has " + found.Length + " of " + part + " " + name);
            return Parse(Checked(found[0]));
        }

        IEnumerable<JToken> Files(string part) { return manifest["files"].Where(file => (string)file["holds"] == part); }

        byte[] Checked(JToken file)
        {
            var path = Plain((string)file["path"]);
            var bytes = read(path);
            using (var sha = SHA256.Create())
                if (string.Concat(sha.ComputeHash(bytes).Select(b => b.ToString("x2"))) != (string)file["sha256"])
                    throw new InvalidDataException(path + " is not as it was exported");
            return bytes;
        }

        static byte[] ReadFile(string folder, string path)
        {
            if (path == "pack.json" && !File.Exists(Path.Combine(folder, path)) && File.Exists(Path.Combine(folder, "pack.ron")))
                throw new FileNotFoundException("the pack has no pack.json: export it with JSON", Path.Combine(folder, path));
            return File.ReadAllBytes(Path.Combine(folder, path));
        }

        static string Plain(string path)
        {
            if (!path.Split('/').All(part => Regex.IsMatch(part, @"\A[A-Za-z0-9_.-]*[A-Za-z0-9_-]\z")))
                throw new InvalidDataException(path + " is not a plain path inside the pack");
            return path;
        }

        static JToken Parse(byte[] bytes)
        {
            // A name that looks like a date stays text.
            return JToken.ReadFrom(new JsonTextReader(new StringReader(Encoding.UTF8.GetString(bytes))) { DateParseHandling = DateParseHandling.None });
        }
    }

    /// <summary>Predicts how intense a dungeon is to play.</summary>
    public sealed class Director
    {
        readonly JToken[] trees;

        /// <summary>The metrics and parameters that it reads, in order.</summary>
        public readonly string[] Inputs;

        public Director(JToken model)
        {
            Inputs = model["inputs"].Select(input => (string)input["key"]).ToArray();
            trees = model["forest"] == null ? new[] { model["tree"] } : model["forest"].ToArray();
        }

        /// <summary>The chances of low, medium and high for a level that was generated and not edited.</summary>
        public double[] Predict(JObject level)
        {
            return Predict(Inputs.Select(key => (double)(level["metrics"][key] ?? level["params"][key])).ToArray());
        }

        public double[] Predict(double[] inputs)
        {
            var chances = new double[3];
            foreach (var tree in trees)
            {
                var place = 0;
                for (JToken split; (split = tree[place]["Split"]) != null;)
                    place = inputs[(int)split["input"]] > (double)split["at_most"] ? (int)split["above"] : place + 1;
                var leaf = tree[place]["Leaf"];
                for (var intensity = 0; intensity < 3; intensity++)
                    chances[intensity] += ((double)leaf["totals"][intensity] + 1) / ((double)leaf["rows"] + 3) / trees.Length;
            }
            return chances;
        }
    }

    /// <summary>Answers a player's towers with a priority for each unit.</summary>
    public sealed class WaveDirector
    {
        readonly JToken model;

        /// <summary>The order of the counts that it takes, and of the priorities that it gives.</summary>
        public readonly string[] Towers, Units;

        public WaveDirector(JToken model)
        {
            this.model = model;
            Towers = model["towers"].Select(name => (string)name).ToArray();
            Units = model["units"].Select(name => (string)name).ToArray();
        }

        public bool CanFollow { get { return model["follower"] != null; } }

        /// <param name="counts">For each type of tower, with one more for each upgrade.</param>
        public float[] Hardest(int[] counts) { return Ask(model["hardest"], Shares(counts)); }

        /// <param name="coverage">For each type, the sum of the shares of the path that its towers reach, each as often as it is counted.</param>
        /// <param name="target">The percentage of the lane that the wave should cover.</param>
        public float[] Follow(int[] counts, double[] coverage, int budget, double target)
        {
            var follower = model["follower"];
            var rest = new[] { budget / (float)follower["full_budget"], (float)target / 100 };
            return Ask(follower["network"], Shares(counts).Concat(coverage.Select(share => (float)(0.3 * share))).Concat(rest));
        }

        /// <summary>How many of each unit a budget buys. One whose cost is 0 is not for sale.</summary>
        public static int[] Allocate(int budget, int[] costs, float[] priorities)
        {
            var forSale = Enumerable.Range(0, costs.Length).Where(unit => costs[unit] > 0).ToArray();
            var total = forSale.Sum(unit => (double)priorities[unit]);
            var counts = new int[costs.Length];
            var left = budget;
            foreach (var unit in forSale)
            {
                var share = total > 0 ? priorities[unit] / total : 1.0 / forSale.Length;
                counts[unit] = Math.Min((int)(budget * share / costs[unit] + 1e-9), left / costs[unit]);
                left -= counts[unit] * costs[unit];
            }
            foreach (var unit in forSale.OrderByDescending(unit => priorities[unit]))
            {
                counts[unit] += left / costs[unit];
                left %= costs[unit];
            }
            return counts;
        }

        static IEnumerable<float> Shares(int[] counts)
        {
            var total = counts.Sum() + 4f;
            return counts.Select(count => count / total);
        }

        static float[] Ask(JToken network, IEnumerable<float> inputs)
        {
            var values = inputs.ToList();
            foreach (var node in network["nodes"])
            {
                var sum = (float)node["bias"];
                foreach (var link in node["links"]) sum += (float)link["weight"] * values[(int)link["from"]];
                values.Add((float)(1 / (1 + Math.Exp(-4.9 * sum))));
            }
            return values.Skip(values.Count - (int)network["outputs"]).ToArray();
        }
    }
}
