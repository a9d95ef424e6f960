package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/table"
)

// Reference lists every key for people: the general ones, then the scenario's by group.
func Reference() []table.Table {
	header := []string{"key", "default", "meaning"}
	tables := []table.Table{{Title: "General", Header: header}}
	addKeys(&tables[0], "", reflect.ValueOf(Default()))
	for _, field := range calc.Fields() {
		if title := "Scenario: " + strings.ToLower(field.Group); title != tables[len(tables)-1].Title {
			tables = append(tables, table.Table{Title: title, Header: header})
		}
		tables[len(tables)-1].Add(table.Text(field.Key), table.Text(format.FieldText(calc.DefaultScenario(), field.Key)),
			table.Text(field.Help+" Takes "+field.Range()+"."))
	}
	return tables
}

func addKeys(t *table.Table, prefix string, settings reflect.Value) {
	for _, k := range keysOf(settings.Type()) {
		value, preset, help := settings.FieldByIndex(k.Index), "", k.help()
		if value.Kind() != reflect.Struct && !value.IsZero() {
			preset = fmt.Sprint(value)
		}
		if choices := k.choices(); len(choices) > 0 {
			help += " One of " + strings.Join(choices, ", ") + "."
		}
		t.Add(table.Text(prefix+k.name), table.Text(preset), table.Text(help))
		inner := prefix + k.name + "."
		if value.Kind() == reflect.Map {
			inner += "NAME."
		}
		if value.Kind() == reflect.Map || value.Kind() == reflect.Pointer {
			value = reflect.Zero(k.Type.Elem())
		}
		if value.Kind() == reflect.Struct {
			addKeys(t, inner, value)
		}
	}
}
