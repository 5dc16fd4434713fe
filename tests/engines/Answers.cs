// Asks the Unity package what tests/suite/engines.rs asks Rust. Content is printed from its typed classes.
// Usage: Answers PACK RECIPE...

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Levelwright;
using Levelwright.Dungeons;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using Newtonsoft.Json.Serialization;

static class Answers
{
    sealed class Species
    {
        public string Name = "";
    }

    static void Say(object answer) => Console.WriteLine("= " + JsonConvert.SerializeObject(answer));

    static JObject Typed<T>(Level<T> level) => new JObject(level.Json) { ["content"] = JToken.FromObject(level.Content) };

    static void Generate<T>(Recipe recipe)
    {
        for (uint seed = 0; seed < 20; seed++) Say(Typed(recipe.Generate<T>(seed)));
    }

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception(what);
    }

    static void Throws<E>(Action action, string words) where E : Exception
    {
        try { action(); }
        catch (E error) when (error.Message.Contains(words)) { return; }
        throw new Exception($"there was no {typeof(E).Name} about {words}");
    }

    static void Main(string[] arguments)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        var files = new Dictionary<string, byte[]>();
        var pack = Pack.LoadAsync(path => Task.FromResult(files[path] = File.ReadAllBytes(Path.Combine(arguments[0], path)))).Result;
        foreach (var name in arguments.Skip(1))
            using (var recipe = pack.GetRecipe(name))
                switch ((string)pack.Load("recipe", name)["kind"])
                {
                    case "gun": Generate<Levelwright.Guns.Gun>(recipe); break;
                    case "platformer": Generate<Levelwright.Platformers.Platformer>(recipe); break;
                    case "waves": Generate<Levelwright.Waves.Schedule>(recipe); break;
                    case "npc": Generate<Levelwright.Npcs.Encounter>(recipe); break;
                    default: Generate<Dungeon>(recipe); break;
                }
        Say(Typed(pack.GetLevel<Dungeon>("Dungeon 1")));

        var dungeons = pack.GetRecipe("Dungeon");
        dungeons.Set("width", 40);
        Say(dungeons.GetTable("species").Json);
        var director = dungeons.CreateDirector(new DirectorOptions { Pool = 4, Plays = 60 });
        var level = director.Generate<Dungeon>("intensity=high", 1);
        Say(Typed(level));
        Say(JToken.FromObject(pack.GetTiles(level), new JsonSerializer { ContractResolver = new CamelCasePropertyNamesContractResolver() }));
        Say(director.Observe(level, new Dictionary<string, double> { ["completed"] = 1, ["time_in_level"] = 14 }));
        Say(Typed(director.Generate<Dungeon>("intensity=low", 2)));
        Say(Typed(dungeons.CreateDirector(new DirectorOptions { By = "model" }).Generate<Dungeon>("intensity=medium", 3)));
        var situation = new Situation { Wave = 12, Towers = { ["cannon"] = 6 }, Placed = { new Levelwright.Waves.Placed { Slot = 2, Tower = "laser" } } };
        Say(pack.GetRecipe("Waves").NextWave(situation, 7));
        var npcs = pack.GetRecipe("NPCs");
        Say(npcs.NextEncounter(npcs.NextEncounter(null, 7).AfterWin, 7));
        Say(pack.GetStage("Dungeon", 1).Json);

        var species = pack.GetTable("Dungeon", "species");
        Expect(JToken.DeepEquals(species.Json, dungeons.GetTable("species").Json), "the pack's table is the recipe's");
        Expect(species.As<Species>()[0].Name == species.Rows[0].Name && species[species.Rows[0].Name].Range<double>("health")[0] > 0, "rows are typed");
        Expect(pack.Levels<Dungeon>().Count() == 5 && level.Parameter<int>("width") == 40, "levels are typed");
        Expect(dungeons.GetParameters().First(parameter => parameter.Key == "width").Range.Max == 40, "the width is locked");
        Throws<LevelwrightException>(() => dungeons.Set("widht", 1), "did you mean `width`");
        Throws<ArgumentNullException>(() => dungeons.Set(null, 1), "");
        Throws<EncoderFallbackException>(() => dungeons.Set("\ud800", 1), "");
        Throws<LevelwrightException>(() => Recipe.FromRon(new byte[] { 40, 255, 41 }), "");
        Throws<InvalidCastException>(() => dungeons.Generate<Levelwright.Guns.Gun>(1), "dungeon");
        dungeons.Dispose();
        Throws<ObjectDisposedException>(() => dungeons.Generate<Dungeon>(1), "");
        files["recipes/dungeon-dungeon.ron"][9]++;
        Throws<LevelwrightException>(() => Pack.FromBytes(files).GetRecipe("Guns"), "dungeon-dungeon.ron");
        files["recipes/dungeon-dungeon.json"][9]++;
        Throws<InvalidDataException>(() => Pack.FromBytes(files), "dungeon-dungeon.json");
    }
}
