// Package syntax turns the text of a model into a tree with positions, or into diagnostics.
//
// The phases are: scan the text into tokens (scan.go); cut them into statements at the statement
// words, so that an error in one hides nothing in the next (parse.go); measure each statement's
// nesting (nesting.go); match it against the participle grammar (grammar.go, shortcuts.go);
// then either convert the match to the tree (convert.go, precedence.go) or say why there is none
// (explain.go, slips.go).
//
// # Grammar
//
//	file        = { statement } .
//	statement   = "param" declaration [ "=" expression ]
//	            | "let" name [ "(" [ name { "," name } [ "," ] ] ")" ] "=" expression
//	            | ( "binary" | "spin" ) declaration { "," declaration }
//	            | "int" declaration { "," declaration } "in" expression [ "encoding" encoding ]
//	            | "fix" name { index } "=" expression [ loop ]
//	            | ( "minimize" | "maximize" ) expression
//	            | ( "constraint" | "prefer" | "penalty" ) name [ "weight" expression ] ":" expression [ loop ]
//	            | "assert" name ":" expression [ loop ]
//	            | "show" name "=" expression .
//	declaration = name [ "[" expression { "," expression } "]" ] .
//	encoding    = "onehot" | "log" | "unary" | "domainwall" .
//
//	loop        = for { for | "if" or } .
//	for         = "for" patterns "in" or .
//	patterns    = pattern { "," pattern } [ "," ] .
//	pattern     = name | "(" patterns ")" .
//
//	expression  = or [ "if" or "else" expression ] .
//	or          = and { "or" and } .
//	and         = not { "and" not } .
//	not         = "not" not | comparison .
//	comparison  = join { ( "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" "in" ) join } .
//	join        = range { "++" range } .
//	range       = sum [ ".." sum ] .
//	sum         = product { ( "+" | "-" ) product } .
//	product     = signed { ( "*" | "/" | "//" | "%" ) signed } .
//	signed      = ( "-" | "+" ) signed | power .
//	power       = primary { index } [ "^" signed ] .
//	index       = "[" subscript { "," subscript } "]" .
//	subscript   = expression | [ expression ] ":" [ expression ] .
//	primary     = number | string | "true" | "false" | name
//	            | name "(" [ items | expression loop ] ")"
//	            | "[" [ items | expression loop ] "]"
//	            | "(" [ items ] ")" .
//	items       = expression { "," expression } [ "," ] .
//
// Round brackets around one expression or pattern, without a comma, only group it.
//
// # Tokens
//
// A name is a letter followed by letters, digits, combining marks and "_", of any script, and is not
// one of [ReservedWords]. A number is \d+(\.\d+)?([eE][-+]?\d+)?. A string stands on one line between
// double or single quotes, with the escapes \\ \" \' \n and \t. A comment runs from "#" to the end of
// its line. Any Unicode space separates tokens. ** is another way to write ^, and ≤ ≥ ≠ × − are other
// ways to write <= >= != * -.
package syntax
