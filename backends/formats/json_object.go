package formats

import "strings"

// jsonObject holds an object's values by key.
type jsonObject struct {
	whole   jsonValue
	members map[string]jsonValue
}

func (o jsonObject) has(key string) bool {
	_, ok := o.members[key]
	return ok
}

// member parses the value of a key. It does nothing if *err is set, and sets it on failure,
// so that a reader can take several keys and check once.
func member[T any](err *error, o jsonObject, key string, parse func(jsonValue) (T, error)) (value T) {
	switch {
	case *err != nil:
	case !o.has(key):
		*err = o.whole.errorf("the key %q is missing", key)
	default:
		value, *err = parse(o.members[key])
	}
	return value
}

// checkCount compares the count that a key claims, if it is there, with the true one.
func (o jsonObject) checkCount(key string, actual int, what string) error {
	if !o.has(key) {
		return nil
	}
	claimed, err := o.members[key].count()
	if err == nil && claimed != actual {
		err = o.members[key].errorf("%s is %d, but there are %d %s", key, claimed, actual, what)
	}
	return err
}

// checkLength makes sure that the list under a key is as long as another.
func (o jsonObject) checkLength(key string, length int, other string, wanted int) error {
	if length != wanted {
		return o.members[key].errorf("%s has %d entries, but %s has %d", key, length, other, wanted)
	}
	return nil
}

// checkSchema makes sure that the version under a key of "version" starts with one of the majors.
func (o jsonObject) checkSchema(key string, majors ...string) (err error) {
	versions := member(&err, o, "version", jsonValue.object)
	version := member(&err, versions, key, jsonValue.string)
	if err != nil {
		return err
	}
	for _, major := range majors {
		if strings.HasPrefix(version, major+".") {
			return nil
		}
	}
	return versions.members[key].errorf("%s %s cannot be read, only %s.x: save the file again with dimod 0.12",
		key, quote(version), strings.Join(majors, ".x or "))
}

// checkPlain refuses the form that dimod writes for BSON.
func (o jsonObject) checkPlain() error {
	if value := o.members["use_bytes"]; value.text == "true" {
		return value.errorf("the numbers are stored as raw bytes: save the file with use_bytes=False")
	}
	return nil
}
