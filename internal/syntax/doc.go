// Package syntax turns the text of a model into a tree with positions, or into diagnostics.
//
// The phases are: scan the text into tokens (scan.go); cut them into statements at the statement
// words, so that an error in one hides nothing in the next (parse.go); measure each statement's
// nesting (nesting.go); match it against the participle grammar (grammar.go, shortcuts.go);
// then either convert the match to the tree (convert.go, precedence.go) or say why there is none
// (explain.go, slips.go).
//
// The grammar and the tokens are defined in spec.md.
package syntax
