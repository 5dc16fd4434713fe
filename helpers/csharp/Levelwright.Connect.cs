// Connects a C# generator or game to Levelwright.
// It needs Json.NET, which Unity has as com.unity.nuget.newtonsoft-json and Godot gets from NuGet.
//
//     Levelwright.Connect.Serve(
//         new { name = "squares", metrics = new[] { new { key = "area" } },
//               @params = new[] { new { key = "side", type = "int", min = 1, max = 9 } } },
//         generate: request => new { metrics = new { area = Math.Pow((int)request["params"]["side"], 2) } });

using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Levelwright
{
    public static class Connect
    {
        const int ParseError = -32700;
        const int InvalidRequest = -32600;
        const int MethodNotFound = -32601;
        const int GameError = -32000;

        /// <summary>
        /// Answers Levelwright's requests until standard input closes. The description and the results can be any
        /// objects that Json.NET can write. An exception fails only the request that threw it.
        /// </summary>
        /// <param name="generate">
        /// Gets seed (a uint), params and tables. Returns metrics and perhaps content, tiles and image, or rejected.
        /// </param>
        /// <param name="play">Also gets run, player and content. Returns results.</param>
        public static void Serve(
            object description, Func<JObject, object> generate = null, Func<JObject, object> play = null)
        {
            var described = JObject.FromObject(description);
            described["protocol"] = 1;
            var handlers = new Dictionary<string, Func<JObject, object>>
            {
                { "describe", request => described }, { "generate", generate }, { "play", play },
            };

            // The console's own encoding follows the locale, and Encoding.UTF8 would write a byte-order mark.
            var utf8 = new UTF8Encoding(false);
            var input = new StreamReader(Console.OpenStandardInput(), utf8);
            var output = new StreamWriter(Console.OpenStandardOutput(), utf8);
            Console.SetOut(Console.Error);

            for (string line; (line = input.ReadLine()) != null;)
            {
                var answer = string.IsNullOrWhiteSpace(line) ? null : Answer(line.TrimStart('\uFEFF'), handlers);
                if (answer == null) continue;
                // An engine's native code can leave a line unfinished, so each answer starts a new one.
                output.Write("\n" + answer.ToString(Formatting.None) + "\n");
                output.Flush();
            }
        }

        static JObject Answer(string line, Dictionary<string, Func<JObject, object>> handlers)
        {
            JObject request;
            try
            {
                // By default Json.NET rewrites any string that looks like a date.
                var reader = new JsonTextReader(new StringReader(line)) { DateParseHandling = DateParseHandling.None };
                request = JToken.ReadFrom(reader) as JObject;
            }
            catch (JsonException error)
            {
                return Failure(null, ParseError, "the request is not JSON: " + error.Message);
            }
            if (request?["method"]?.Type != JTokenType.String)
                return Failure(null, InvalidRequest, "the request has no method");

            var id = request["id"];
            var method = (string)request["method"];
            // JSON-RPC forbids an answer to a notification.
            if (id == null) return null;
            Func<JObject, object> handler;
            if (!handlers.TryGetValue(method, out handler) || handler == null)
                return Failure(id, MethodNotFound, "this program has no method " + method);

            try
            {
                var returned = handler(request["params"] as JObject ?? new JObject());
                if (returned == null) throw new InvalidOperationException(method + " returned null");
                var result = JObject.FromObject(returned);
                RequireFinite(result);
                return new JObject { { "jsonrpc", "2.0" }, { "id", id }, { "result", result } };
            }
            catch (Exception error)
            {
                Console.Error.WriteLine(error);
                return Failure(id, GameError, error.GetType().Name + ": " + error.Message);
            }
        }

        static void RequireFinite(JObject result)
        {
            foreach (var token in result.Descendants())
            {
                if (token.Type == JTokenType.Float && (double.IsNaN((double)token) || double.IsInfinity((double)token)))
                    throw new NotFiniteNumberException($"{token.Path} is {(string)token}, which JSON cannot hold");
            }
        }

        static JObject Failure(JToken id, int code, string message)
        {
            var error = new JObject { { "code", code }, { "message", message } };
            return new JObject { { "jsonrpc", "2.0" }, { "id", id }, { "error", error } };
        }
    }
}
