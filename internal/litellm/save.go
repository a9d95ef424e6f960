package litellm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v4"

	"github.com/ctxcost/ctxcost/calc/catalog"
	"github.com/ctxcost/ctxcost/internal/textfile"
)

// Save puts the overrides under the key models of a config file, which need
// not exist yet. Its comments and its other keys stay.
func Save(name string, overrides catalog.Overrides) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target // replace the file, not a link to it
	}
	old, err := textfile.Read(name)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	text, err := merged(old, overrides)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if missing {
		return os.WriteFile(name, text, 0o644) //nolint:gosec // a config file is committed, and holds no secret
	}
	return atomic.WriteFile(name, bytes.NewReader(text))
}

func merged(old []byte, overrides catalog.Overrides) ([]byte, error) {
	asJSON, err := json.Marshal(map[string]any{"models": overrides}) // the keys are named once, by their JSON tags
	if err != nil {
		return nil, err
	}
	var documents []yaml.Node
	var addition yaml.Node
	if err := errors.Join(yaml.Load(old, &documents, yaml.WithAllDocuments()), yaml.Unmarshal(asJSON, &addition)); err != nil {
		return nil, err
	}
	unstyle(&addition)
	for _, config := range documents {
		if len(config.Content) == 0 || config.Content[0].Kind != yaml.MappingNode {
			continue
		}
		root := config.Content[0]
		models := valueOf(root, "models")
		if len(documents) > 1 || models != nil && hasAlias(models) {
			return nil, errors.New("it has several documents, or aliases among its models, so it was left as it is; copy the values in by hand")
		}
		if models != nil || root.Style == yaml.FlowStyle {
			merge(root, addition.Content[0])
			return yaml.Dump(&config, yaml.WithIndent(2))
		}
	}
	// With no models yet, the file's own text stays exactly as it is.
	text, err := yaml.Dump(&addition, yaml.WithIndent(2))
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		old = append(old, '\n')
	}
	return append(old, text...), err
}

// unstyle turns JSON's braces and quotes into plain YAML.
func unstyle(node *yaml.Node) {
	node.Style = 0
	for _, child := range node.Content {
		unstyle(child)
	}
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// merge sets each of from's values in to, keeping to's comments and what from does not mention.
func merge(to, from *yaml.Node) {
	if to.Kind != yaml.MappingNode || from.Kind != yaml.MappingNode {
		to.Kind, to.Tag, to.Style, to.Value, to.Content, to.Alias = from.Kind, from.Tag, from.Style, from.Value, from.Content, nil
		return
	}
	if len(to.Content) == 0 {
		to.Style = 0
	}
	for i := 0; i+1 < len(from.Content); i += 2 {
		if existing := valueOf(to, from.Content[i].Value); existing != nil {
			merge(existing, from.Content[i+1])
		} else {
			to.Content = append(to.Content, from.Content[i], from.Content[i+1])
		}
	}
}

func hasAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, hasAlias)
}
