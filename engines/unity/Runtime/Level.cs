using System;
using System.Collections.Generic;
using Newtonsoft.Json.Linq;

namespace Levelwright
{
    /// <summary>What every level has.</summary>
    public abstract class Level
    {
        static readonly Dictionary<Type, string[]> Kinds = new Dictionary<Type, string[]>
        {
            [typeof(Dungeons.Dungeon)] = new[] { "dungeon", "rooms", "flow" },
            [typeof(Guns.Gun)] = new[] { "gun" },
            [typeof(Platformers.Platformer)] = new[] { "platformer" },
            [typeof(Waves.Schedule)] = new[] { "waves" },
            [typeof(Npcs.Encounter)] = new[] { "npc" },
            [typeof(Externals.External)] = new[] { "external" },
        };

        /// <summary>The level as its file has it.</summary>
        public readonly JObject Json;

        internal Level(JToken json) { Json = (JObject)json; }

        public string Kind => (string)Json["kind"];
        public string Id => (string)Json["id"];
        /// <summary>Only a kept level has a name and a recipe.</summary>
        public string Name => (string)Json["name"];
        public string Recipe => (string)Json["recipe"];
        public uint Seed => (uint)Json["seed"];
        public string[] Warnings => Json["warnings"]?.ToObject<string[]>() ?? new string[0];
        public double Metric(string key) => (double)Entry("metrics", key);
        public T Parameter<T>(string key) => Entry("params", key).ToObject<T>();

        JToken Entry(string part, string key) => Json[part][key] ?? throw new KeyNotFoundException($"the level has no {key} among its {part}");

        internal static string[] KindsOf(Type content)
        {
            return Kinds.TryGetValue(content, out var kinds) ? kinds : throw new ArgumentException($"{content.Name} is not the content of a level");
        }
    }

    /// <summary>A level with typed content, such as Dungeons.Dungeon.</summary>
    public sealed class Level<T> : Level
    {
        public readonly T Content;

        public Level(JToken json) : base(json)
        {
            if (Array.IndexOf(KindsOf(typeof(T)), Kind) < 0) throw new InvalidCastException($"a {Kind} level is no {typeof(T).Name}");
            Content = json["content"].ToObject<T>();
        }
    }
}
