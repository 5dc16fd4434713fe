using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace Levelwright
{
    /// <summary>One of a recipe's tables.</summary>
    public sealed class Table
    {
        public readonly JToken Json;
        public readonly Row[] Rows;

        internal Table(JToken json)
        {
            Json = json;
            Rows = json["rows"].Select(row => new Row(row)).ToArray();
        }

        public Row this[string name] =>
            Rows.FirstOrDefault(row => string.Equals(row.Name, name, StringComparison.OrdinalIgnoreCase))
            ?? throw new KeyNotFoundException($"the table {Json["table"]} has no row {name}");

        /// <summary>The rows as your own class, whose fields Json.NET matches with the columns.</summary>
        public T[] As<T>() => Json["rows"].ToObject<T[]>();
    }

    public sealed class Row
    {
        readonly JToken json;

        internal Row(JToken json) { this.json = json; }

        public string Name => (string)json["name"];
        /// <summary>The designer's custom properties.</summary>
        public Dictionary<string, string> Properties => json["properties"]?.ToObject<Dictionary<string, string>>() ?? new Dictionary<string, string>();

        /// <summary>A cell that has one value: a number, a flag or a text.</summary>
        public T Get<T>(string column)
        {
            var values = Range<T>(column);
            return values.Length == 1 ? values[0] : throw new InvalidOperationException($"the {column} of {Name} is drawn from a range: call Range");
        }

        /// <summary>The two ends or the options that a cell is drawn from, or its one value.</summary>
        public T[] Range<T>(string column)
        {
            var cell = json[column] ?? throw new KeyNotFoundException($"the row {Name} has no {column}");
            return cell is JArray ? cell.ToObject<T[]>() : new[] { cell.ToObject<T>() };
        }
    }
}
