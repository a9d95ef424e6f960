package config

import (
	"reflect"

	"github.com/ctxcost/ctxcost/calc"
)

type object = map[string]any

// numberPattern admits numbers typed as "400k" or "1,000", which YAML reads as text.
const numberPattern = `^\$?[0-9][0-9 ,._']*[kKmMbB%]?$`

// Schema is the JSON Schema of the config file, for editors.
func Schema() any {
	schema := schemaOf(reflect.ValueOf(Default()), key{})
	scenario := scenarioSchema()
	for name := range scenario {
		schema["properties"].(object)[name] = object{"$ref": "#/$defs/scenario/properties/" + name}
	}
	schema["$schema"], schema["title"] = "https://json-schema.org/draft/2020-12/schema", FileName
	schema["$defs"] = object{"scenario": closedObject(scenario)}
	return schema
}

func closedObject(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

// schemaOf describes a key's value, given its default.
func schemaOf(preset reflect.Value, k key) object {
	inner := func() object { return schemaOf(reflect.Zero(preset.Type().Elem()), k) }
	switch preset.Kind() {
	case reflect.Pointer:
		return inner()
	case reflect.Struct:
		properties := object{}
		for _, k := range keysOf(preset.Type()) {
			value := preset.FieldByIndex(k.Index)
			property := schemaOf(value, k)
			if property["description"] = k.help(); value.Kind() != reflect.Struct && !value.IsZero() {
				property["default"] = value.Interface()
			}
			properties[k.name] = property
		}
		return closedObject(properties)
	case reflect.Map:
		if preset.Type() == valuesType {
			return object{"$ref": "#/$defs/scenario"}
		}
		return object{"type": "object", "additionalProperties": inner()}
	case reflect.Slice:
		return object{"type": []string{"array", "string"}, "items": inner()}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.String:
		if choices := k.choices(); len(choices) > 0 {
			return object{"enum": choices}
		}
		return object{"type": "string"}
	}
	low, high := k.bounds()
	return numberSchema(preset.CanInt(), low, high)
}

func numberSchema(whole bool, low, high float64) object {
	kind := "number"
	if whole {
		kind = "integer"
	}
	return object{"type": []string{kind, "string"}, "minimum": low, "maximum": high, "pattern": numberPattern}
}

func scenarioSchema() object {
	properties := object{}
	for _, field := range calc.Fields() {
		var property object
		switch field.Kind {
		case calc.Choice:
			property = object{"enum": field.Choices}
		case calc.List:
			property = object{"type": []string{"array", "string"}, "items": object{"enum": field.Choices}}
		case calc.ID:
			property = object{"type": "string"}
		default:
			property = numberSchema(field.Kind == calc.Integer, field.Min, field.Max)
		}
		property["title"], property["description"] = field.Label, field.Help
		if preset := reflect.ValueOf(field.Addr(new(calc.DefaultScenario()))).Elem(); !preset.IsZero() {
			property["default"] = preset.Interface()
		}
		properties[field.Key] = property
	}
	return properties
}
