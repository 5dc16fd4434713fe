// The C interface, as levelwright.h declares it.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Levelwright
{
    public enum Status { Ok, Invalid, MissingFile, NewerFormat, NoLevel, BadArgument, Internal }

    /// <summary>An error from the native library. Its message is meant for the designer.</summary>
    public sealed class LevelwrightException : Exception
    {
        public readonly Status Status;

        internal LevelwrightException(Status status, string message) : base(message) { Status = status; }
    }

    static class Native
    {
        const string Library = "levelwright_c";

        static readonly Encoding Utf8 = new UTF8Encoding(false, true);

        internal struct LwFile
        {
            public IntPtr Path, Bytes;
            public UIntPtr Length;
        }

        [DllImport(Library)] static extern IntPtr lw_last_error();
        [DllImport(Library)] static extern void lw_json_free(IntPtr json);
        [DllImport(Library)] internal static extern void lw_pack_free(IntPtr pack);
        [DllImport(Library)] internal static extern void lw_recipe_free(IntPtr recipe);
        [DllImport(Library)] internal static extern void lw_director_free(IntPtr director);
        [DllImport(Library)] internal static extern Status lw_pack_load(LwFile[] files, UIntPtr count, out PackHandle pack);
        [DllImport(Library)] internal static extern Status lw_pack_stage(PackHandle pack, byte[] campaign, uint index, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_pack_tiles(PackHandle pack, byte[] level, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_pack_recipe(PackHandle pack, byte[] name, out RecipeHandle recipe);
        [DllImport(Library)] internal static extern Status lw_recipe_load(byte[] ron, UIntPtr length, out RecipeHandle recipe);
        [DllImport(Library)] internal static extern Status lw_recipe_parameters(RecipeHandle recipe, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_recipe_table(RecipeHandle recipe, byte[] key, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_recipe_set(RecipeHandle recipe, byte[] key, byte[] value);
        [DllImport(Library)] internal static extern Status lw_recipe_generate(RecipeHandle recipe, uint seed, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_recipe_next_wave(RecipeHandle recipe, byte[] situation, uint seed, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_recipe_next_encounter(RecipeHandle recipe, byte[] logs, uint seed, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_director_new(RecipeHandle recipe, byte[] options, out DirectorHandle director);
        [DllImport(Library)] internal static extern Status lw_director_generate(DirectorHandle director, byte[] aim, uint seed, out IntPtr json);
        [DllImport(Library)] internal static extern Status lw_director_observe(DirectorHandle director, byte[] level, byte[] results, out IntPtr json);

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new LevelwrightException(status, TextAt(lw_last_error()));
        }

        internal static byte[] Text(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            if (text.Contains('\0')) throw new ArgumentException("a text cannot hold a zero character");
            return Utf8.GetBytes(text + "\0");
        }

        // A serialiser of our own is free of the game's JsonConvert.DefaultSettings.
        internal static byte[] Json(object value) => Text(value == null ? "null" : JToken.FromObject(value, new JsonSerializer()).ToString(Formatting.None));

        internal static JToken Answer(Status status, IntPtr json)
        {
            Check(status);
            var text = TextAt(json);
            lw_json_free(json);
            return JToken.ReadFrom(new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None });
        }

        internal static PackHandle LoadPack(string[] paths, Func<string, byte[]> read)
        {
            var pins = new List<GCHandle>();
            Func<byte[], IntPtr> pinned = bytes =>
            {
                pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            };
            try
            {
                var files = paths.Zip(paths.Select(read), (path, data) => new LwFile { Path = pinned(Text(path)), Bytes = pinned(data), Length = (UIntPtr)data.Length }).ToArray();
                Check(lw_pack_load(files, (UIntPtr)files.Length, out var pack));
                return pack;
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }

        // Marshal.PtrToStringUTF8 is missing from the older of Unity's .NET profiles.
        static string TextAt(IntPtr pointer)
        {
            var length = 0;
            while (Marshal.ReadByte(pointer, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(pointer, bytes, 0, length);
            return Utf8.GetString(bytes);
        }
    }

    abstract class NativeHandle : SafeHandle
    {
        protected NativeHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    sealed class PackHandle : NativeHandle
    {
        protected override bool ReleaseHandle()
        {
            Native.lw_pack_free(handle);
            return true;
        }
    }

    sealed class RecipeHandle : NativeHandle
    {
        protected override bool ReleaseHandle()
        {
            Native.lw_recipe_free(handle);
            return true;
        }
    }

    sealed class DirectorHandle : NativeHandle
    {
        protected override bool ReleaseHandle()
        {
            Native.lw_director_free(handle);
            return true;
        }
    }
}
