package org.baobabowl.protege.explanation;

import org.baobabowl.protege.Session;
import org.protege.editor.owl.OWLEditorKit;
import org.protege.editor.owl.ui.explanation.io.InconsistentOntologyPluginInstance;
import org.semanticweb.owlapi.model.OWLOntology;

/** Baobab behind Reasoner > Explain inconsistent ontology. */
public final class InconsistencyProvider implements InconsistentOntologyPluginInstance {
    private OWLEditorKit kit;

    @Override
    public void setup(OWLEditorKit editorKit) {
        kit = editorKit;
    }

    @Override
    public void explain(OWLOntology active) {
        WhyWindow.open(Session.of(kit), null);
    }

    @Override
    public void initialise() {}

    @Override
    public void dispose() {}
}
