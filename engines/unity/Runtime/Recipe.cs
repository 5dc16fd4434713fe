using System;
using System.Collections.Generic;
using System.Globalization;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Levelwright
{
    /// <summary>What levels are generated from. Threads may share one, unless one of them calls Set.</summary>
    public sealed class Recipe : IDisposable
    {
        readonly RecipeHandle handle;

        internal Recipe(RecipeHandle handle) { this.handle = handle; }

        /// <summary>Loads a recipe from the bytes of its RON file.</summary>
        public static Recipe FromRon(byte[] ron)
        {
            if (ron == null) throw new ArgumentNullException(nameof(ron));
            Native.Check(Native.lw_recipe_load(ron, (UIntPtr)ron.Length, out var handle));
            return new Recipe(handle);
        }

        public Parameter[] GetParameters() => Native.Answer(Native.lw_recipe_parameters(handle, out var json), json).ToObject<Parameter[]>();

        public Table GetTable(string key)
        {
            return new Table(Native.Answer(Native.lw_recipe_table(handle, Native.Text(key), out var json), json));
        }

        /// <summary>Sets a parameter or a table's cell to an option, or to a range such as "30..60".</summary>
        public void Set(string key, string value) => Native.Check(Native.lw_recipe_set(handle, Native.Text(key), Native.Text(value)));
        public void Set(string key, double value) => Set(key, value.ToString("R", CultureInfo.InvariantCulture));
        public void Set(string key, long value) => Set(key, value.ToString(CultureInfo.InvariantCulture));
        // As a double, 0.1f would be 0.10000000149.
        public void Set(string key, float value) => Set(key, value.ToString("R", CultureInfo.InvariantCulture));
        public void Set(string key, bool value) => Set(key, value ? "true" : "false");

        /// <summary>Generates a level. The same recipe and seed always give the same one.</summary>
        public Level<T> Generate<T>(uint seed)
        {
            return new Level<T>(Native.Answer(Native.lw_recipe_generate(handle, seed, out var json), json));
        }

        /// <summary>Asks for the wave that answers the player's towers.</summary>
        public Waves.Wave NextWave(Situation situation, uint seed)
        {
            return Native.Answer(Native.lw_recipe_next_wave(handle, Native.Json(situation), seed, out var json), json).ToObject<Waves.Wave>();
        }

        /// <summary>Asks for the next encounter. The logs are null at the start, and then the last AfterWin or AfterLoss.</summary>
        public Fight NextEncounter(JObject logs, uint seed)
        {
            return Native.Answer(Native.lw_recipe_next_encounter(handle, Native.Json(logs), seed, out var json), json).ToObject<Fight>();
        }

        /// <summary>Creates a director for a copy of the recipe.</summary>
        public LiveDirector CreateDirector(DirectorOptions options = null)
        {
            Native.Check(Native.lw_director_new(handle, Native.Json(options), out var director));
            return new LiveDirector(director);
        }

        public void Dispose() => handle.Dispose();
    }

    /// <summary>Picks levels from a pool, and can adapt to a player. Threads may share one, unless one of them calls Observe.</summary>
    public sealed class LiveDirector : IDisposable
    {
        readonly DirectorHandle handle;

        internal LiveDirector(DirectorHandle handle) { this.handle = handle; }

        /// <summary>Picks a level for an aim such as "intensity=high". It may take some tenths of a second, so use a task.</summary>
        public Level<T> Generate<T>(string aim, uint seed)
        {
            return new Level<T>(Native.Answer(Native.lw_director_generate(handle, Native.Text(aim), seed, out var json), json));
        }

        /// <summary>Takes in the player's results on a level, and gives the share of each bot that they resemble.</summary>
        public Dictionary<string, double> Observe(Level level, IDictionary<string, double> results)
        {
            var status = Native.lw_director_observe(handle, Native.Json(level?.Json), Native.Json(results), out var json);
            return Native.Answer(status, json).ToObject<Dictionary<string, double>>();
        }

        public void Dispose() => handle.Dispose();
    }

    public sealed class DirectorOptions
    {
        /// <summary>"auto", "play" or "model".</summary>
        [JsonProperty("by")] public string By;
        [JsonProperty("pool")] public uint? Pool;
        [JsonProperty("plays")] public uint? Plays;
        /// <summary>A bot to direct for, or a word in several bots' names such as "novice".</summary>
        [JsonProperty("bot")] public string Bot;
    }

    /// <summary>The state of a game before a wave.</summary>
    public sealed class Situation
    {
        /// <summary>The wave to come, from 1.</summary>
        [JsonProperty("wave")] public int Wave = 1;
        [JsonProperty("lives_lost")] public int LivesLost;
        /// <summary>The number of towers of each type, with one more for each upgrade.</summary>
        [JsonProperty("towers")] public Dictionary<string, int> Towers = new Dictionary<string, int>();
        /// <summary>The towers that stand in the slots of the recipe's lane.</summary>
        [JsonProperty("placed")] public List<Waves.Placed> Placed = new List<Waves.Placed>();
    }

    public sealed class Fight
    {
        [JsonProperty("encounter")] public Npcs.Encounter Encounter;
        [JsonProperty("after_win")] public JObject AfterWin;
        [JsonProperty("after_loss")] public JObject AfterLoss;
    }

    public sealed class Parameter
    {
        public string Key, Label, Help, Unit;
        /// <summary>Whether it takes only whole numbers.</summary>
        public bool Whole;
        /// <summary>Every value that it allows, and those that the recipe draws from.</summary>
        public ParameterRange Limits, Range;
    }

    /// <summary>The numbers between two ends, or else some options.</summary>
    public sealed class ParameterRange
    {
        public double? Min, Max;
        public object[] Options;
    }
}
