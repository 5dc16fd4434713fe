// The typed half of Pack. Levelwright.cs has the half that reads and checks files.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;

namespace Levelwright
{
    public sealed partial class Pack
    {
        static readonly string[] NativeParts = { "recipe", "level", "campaign" };

        readonly object loading = new object();
        PackHandle native;

        /// <summary>Loads a pack from its files' bytes, by their paths inside it.</summary>
        public static Pack FromBytes(IDictionary<string, byte[]> files)
        {
            if (files == null) throw new ArgumentNullException(nameof(files));
            return new Pack(path => files.ContainsKey(path) ? files[path] : throw new FileNotFoundException(path + " is not among the pack's files", path));
        }

        /// <summary>Loads a pack where files come asynchronously, as StreamingAssets do on Android and the web.</summary>
        public static async Task<Pack> LoadAsync(Func<string, Task<byte[]>> read)
        {
            var files = new Dictionary<string, byte[]> { ["pack.json"] = await read("pack.json") };
            var listed = Parse(files["pack.json"])["files"];
            var json = listed.Select(file => Plain((string)file["path"])).Where(IsJson);
            foreach (var path in json.Concat(RonPaths(listed))) files[path] = await read(path);
            return FromBytes(files);
        }

        /// <summary>The names of the recipes.</summary>
        public IEnumerable<string> Recipes => RecipesWith("recipe");

        /// <summary>The kept levels whose content is of this type, such as Dungeons.Dungeon.</summary>
        public IEnumerable<Level<T>> Levels<T>() => Level.KindsOf(typeof(T)).SelectMany(kind => Levels(kind)).Select(json => new Level<T>(json));

        /// <summary>The kept level of this name or id.</summary>
        public Level<T> GetLevel<T>(string nameOrId) => new Level<T>(Load("level", nameOrId));

        /// <summary>One of a recipe's tables, such as "species".</summary>
        public Table GetTable(string recipe, string key)
        {
            var own = Files("table").Where(file => (string)file["name"] == recipe);
            var found = own.FirstOrDefault(file => Path.GetFileNameWithoutExtension((string)file["path"]) == key);
            return new Table(Parse(Checked(found ?? throw new KeyNotFoundException($"the pack has no table {key} of {recipe}"))));
        }

        /// <summary>Makes a copy of a recipe to generate from. This and the methods below need the native library.</summary>
        public Recipe GetRecipe(string name)
        {
            Native.Check(Native.lw_pack_recipe(Handle, Native.Text(name), out var recipe));
            return new Recipe(recipe);
        }

        /// <summary>Builds a stage of the campaign that belongs to the recipe of this name. Stages count from 0.</summary>
        public Stage GetStage(string campaign, uint index)
        {
            return new Stage(Native.Answer(Native.lw_pack_stage(Handle, Native.Text(campaign), index, out var json), json));
        }

        /// <summary>Picks the tile of each of a dungeon's cells. It gives null if the pack has no tile set.</summary>
        public Tiles GetTiles(Level<Dungeons.Dungeon> level)
        {
            return Native.Answer(Native.lw_pack_tiles(Handle, Native.Json(level?.Json), out var json), json).ToObject<Tiles>();
        }

        PackHandle Handle
        {
            get { lock (loading) return native ?? (native = Native.LoadPack(RonPaths(manifest["files"]).ToArray(), read)); }
        }

        static bool IsJson(string path) => path.EndsWith(".json", StringComparison.Ordinal);

        // The native library reads the RON twins of these files.
        static IEnumerable<string> RonPaths(JToken files)
        {
            var twins = files.Where(file => NativeParts.Contains((string)file["holds"]) || (string)file["path"] == "art.json");
            return twins.Select(file => Plain((string)file["path"])).Select(path => path.Substring(0, path.Length - "json".Length) + "ron").Concat(new[] { "pack.ron" });
        }
    }

    /// <summary>What a player chooses from in one stage of a campaign.</summary>
    public sealed class Stage
    {
        public readonly JToken Json;

        internal Stage(JToken json) { Json = json; }

        /// <summary>"low", "medium" or "high".</summary>
        public string Intensity => (string)Json["intensity"];
        public double Difficulty => (double)Json["difficulty"];
        /// <summary>The value of the campaign's metric that was asked for, if it follows a curve.</summary>
        public double? Target => (double?)Json["target"];
        public Level<T>[] Levels<T>() => Json["levels"].Select(level => new Level<T>(level)).ToArray();
        public Level<Guns.Gun>[] Guns => Json["guns"].Select(level => new Level<Guns.Gun>(level)).ToArray();
    }

    /// <summary>A dungeon's tiles in the pack's art.</summary>
    public sealed class Tiles
    {
        /// <summary>The path of the tile sheet inside the pack.</summary>
        public string Image;
        public TileGrid Grid;
        /// <summary>The layers, from the bottom up.</summary>
        public TileLayer[] Layers;
    }

    /// <summary>How a sheet is cut into square tiles, in pixels.</summary>
    public sealed class TileGrid
    {
        public int Side, Margin, Spacing;
    }

    public sealed class TileLayer
    {
        public string Name;
        /// <summary>How many pixels the layer lies to the right and down.</summary>
        public int Shift;
        /// <summary>Each cell's tile in the sheet's reading order, or -1.</summary>
        public int[][] Rows;
    }
}
