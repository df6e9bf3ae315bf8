// `.ttl` is RDF Turtle's extension too, so a file is known by its first statement. No Turtle starts with one of these.
const FIRST_STATEMENT =
  /^(version\s+\d|read\s*\(|(import|const|sort|define|property|group|interlevel|absent|allow|read|clock|given|rule|persist|closed|narrate|action|infer|plan)\s)/;

/**
 * @param {string} name
 * @param {string} text
 * @returns {boolean}
 */
exports.isProperties = (name, text) => {
  const lines = text.split("\n").map((line) => line.trimStart());
  return name.endsWith(".ttl") && FIRST_STATEMENT.test(lines.find((line) => line && !line.startsWith("#")) ?? "");
};
