// A YAML file of mappings, lists and text. Each function that fails names the line, with gs_fail.
#ifndef COURSE_DOCUMENT_H
#define COURSE_DOCUMENT_H

#include <glib.h>
#include <stdbool.h>
#include <yaml.h>

typedef yaml_document_t Document;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, yaml_document_delete)

// Each returns the top node.
yaml_node_t *gs_document_load(Document *document, const char *path);
yaml_node_t *gs_document_parse(Document *document, GBytes *bytes);

// One key of a mapping, and where its value goes: text, a list of texts, a list of nodes, or a
// mapping's texts, each key before its value. The texts and nodes are the document's. An optional
// value that is absent is NULL, or an empty list.
typedef struct {
    const char *key;
    const char **text;
    GPtrArray *texts, *nodes, *pairs;
    bool optional;
} Key;

// `keys` end with a NULL key. One that is unknown, repeated or missing is an error.
bool gs_document_read(Document *document, const yaml_node_t *mapping, const Key *keys);

// Reads a node as that key's value.
bool gs_document_value(Document *document, const yaml_node_t *value, const Key *key);

// The value of that key; or NULL, also if `mapping` is NULL or no mapping.
yaml_node_t *gs_document_find(Document *document, const yaml_node_t *mapping, const char *key);

#endif
