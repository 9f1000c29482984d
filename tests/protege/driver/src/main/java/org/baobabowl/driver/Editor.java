package org.baobabowl.driver;

import static org.baobabowl.driver.Components.find;

import java.awt.Rectangle;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.swing.AbstractButton;
import javax.swing.SwingUtilities;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.protege.editor.core.editorkit.EditorKit;
import org.protege.editor.core.ui.list.MList;
import org.protege.editor.core.ui.list.MListButton;
import org.protege.editor.owl.OWLEditorKit;
import org.protege.editor.owl.model.OWLModelManager;
import org.protege.editor.owl.model.inference.ProtegeOWLReasonerInfo;
import org.protege.editor.owl.ui.frame.OWLFrameSectionRow;
import org.protege.editor.owl.ui.framelist.OWLFrameList;
import org.protege.editor.owl.ui.selector.AbstractSelectorPanel;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.ManchesterSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.OBODocumentFormat;
import org.semanticweb.owlapi.formats.OWLXMLDocumentFormat;
import org.semanticweb.owlapi.formats.RDFJsonLDDocumentFormat;
import org.semanticweb.owlapi.formats.RDFXMLDocumentFormat;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.model.AddAxiom;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLDocumentFormat;
import org.semanticweb.owlapi.model.OWLEntity;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyChangeListener;
import org.semanticweb.owlapi.model.OWLOntologyID;
import org.semanticweb.owlapi.reasoner.InferenceType;
import org.semanticweb.owlapi.reasoner.OWLReasoner;
import org.semanticweb.owlapi.util.OWLEntityRenamer;

/** Protégé's own side: files, the selection, edits and HermiT. */
public final class Editor {
    private final BundleContext context;
    private CompletableFuture<String> clicked;

    Editor(BundleContext context) {
        this.context = context;
    }

    /** Replaces the ontologies in the window. A missing import raises its usual dialog. */
    public void load(String file) {
        OWLEditorKit kit = kit();
        SwingUtilities.invokeLater(() -> {
            try {
                OWLModelManager model = kit.getOWLModelManager();
                Set<OWLOntology> old = Set.copyOf(model.getOntologies());
                model.createNewOntology(new OWLOntologyID(), null);
                OWLOntology blank = model.getActiveOntology();
                old.forEach(model::removeOntology);
                kit.handleLoadFrom(new File(file).toURI());
                model.removeOntology(blank);
                model.getHistoryManager().clear();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
    }

    /** The active ontology's file, once the window holds nothing but its imports closure. */
    public String loaded() {
        OWLOntology active = model().getActiveOntology();
        boolean settled = model().getOntologies().equals(active.getImportsClosure());
        return settled ? model().getOntologyPhysicalURI(active).getPath() : null;
    }

    /** Does what "Save as" does once its questions are answered. */
    public void save(String file, String syntax) throws Exception {
        Map<String, OWLDocumentFormat> formats = Map.of(
                "rdfxml",
                new RDFXMLDocumentFormat(),
                "turtle",
                new TurtleDocumentFormat(),
                "owlxml",
                new OWLXMLDocumentFormat(),
                "functional",
                new FunctionalSyntaxDocumentFormat(),
                "manchester",
                new ManchesterSyntaxDocumentFormat(),
                "jsonld",
                new RDFJsonLDDocumentFormat(),
                "obo",
                new OBODocumentFormat());
        OWLOntology active = model().getActiveOntology();
        model().getOWLOntologyManager().setOntologyFormat(active, formats.get(syntax));
        model().getOWLOntologyManager().setOntologyDocumentIRI(active, IRI.create(new File(file)));
        model().save(active);
    }

    public void showTab(String label) {
        kit().getWorkspace().getWorkspaceTabs().stream()
                .filter(tab -> tab.getLabel().equals(label))
                .findFirst()
                .ifPresentOrElse(kit().getWorkspace()::setSelectedTab, () -> {
                    throw new NoSuchElementException(label);
                });
    }

    public void showView(String id) {
        kit().getWorkspace().getViewManager().bringViewToFront(id);
    }

    public void select(String name) {
        kit().getWorkspace().getOWLSelectionModel().setSelectedEntity(entity(name));
    }

    public String selected() {
        return model().getRendering(kit().getWorkspace().getOWLSelectionModel().getSelectedEntity());
    }

    /** Selects entities in one of Protégé's pickers. */
    @SuppressWarnings("unchecked")
    public void pick(String path, String[] names) {
        AbstractSelectorPanel<OWLEntity> picker = find(path, AbstractSelectorPanel.class);
        picker.setSelection(Arrays.stream(names).map(this::entity).collect(Collectors.toSet()));
    }

    /** Adds the axioms of a document to the active ontology, as one edit. */
    public void add(String document) throws Exception {
        OWLOntology parsed = OWLManager.createOWLOntologyManager()
                .loadOntologyFromOntologyDocument(new StringDocumentSource(document));
        OWLOntology active = model().getActiveOntology();
        model().applyChanges(parsed.getAxioms().stream()
                .map(a -> new AddAxiom(active, a))
                .collect(Collectors.toList()));
    }

    /** Presses a button at the first chance after so many more edits, and keeps what then stands beside it. */
    public void clickAfterEdits(int edits, String path, String button) {
        OWLModelManager model = model();
        clicked = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(edits);
        OWLOntologyChangeListener listener = changes -> {
            if (left.decrementAndGet() == 0) {
                SwingUtilities.invokeLater(() -> {
                    clicked.complete(new Screen().text(path));
                    find(path + "/" + button, AbstractButton.class).doClick(0);
                });
            }
        };
        model.addOntologyChangeListener(listener);
        clicked.thenRun(() -> model.removeOntologyChangeListener(listener));
    }

    public CompletableFuture<String> awaitClicked() {
        return clicked;
    }

    public boolean canRedo() {
        return model().getHistoryManager().canRedo();
    }

    /** Does what Refactor > Rename entity does by default. */
    public void rename(String name, String iri) {
        OWLEntityRenamer renamer = new OWLEntityRenamer(model().getOWLOntologyManager(), model().getOntologies());
        model().applyChanges(renamer.changeIRI(entity(name), IRI.create(iri)));
    }

    /** The axioms and ontology annotations of the active ontology. */
    public Set<String> contents() {
        Set<String> contents = new TreeSet<>();
        model().getActiveOntology().getAxioms().forEach(axiom -> contents.add(axiom.toString()));
        model().getActiveOntology().getAnnotations().forEach(annotation -> contents.add(annotation.toString()));
        return contents;
    }

    /** The types, property values and superclasses that HermiT infers, or null for an inconsistent ontology. */
    public Set<String> hermit() {
        OWLOntology active = model().getActiveOntology();
        OWLReasoner reasoner = hermitPlugin().getReasonerFactory().createReasoner(active);
        try {
            if (!reasoner.isConsistent()) {
                return null;
            }
            Set<String> inferred = new TreeSet<>();
            active.getClassesInSignature().forEach(c -> reasoner.getSuperClasses(c, false)
                    .getFlattened()
                    .forEach(d -> inferred.add(c + " < " + d)));
            active.getIndividualsInSignature().forEach(a -> {
                reasoner.getTypes(a, false).getFlattened().forEach(c -> inferred.add(a + " : " + c));
                active.getObjectPropertiesInSignature().forEach(r -> reasoner.getObjectPropertyValues(a, r)
                        .getFlattened()
                        .forEach(b -> inferred.add(a + " " + r + " " + b)));
            });
            return inferred;
        } finally {
            reasoner.dispose();
        }
    }

    public void startHermit() {
        model().getOWLReasonerManager()
                .setCurrentReasonerFactoryId(hermitPlugin().getReasonerId());
        model().getOWLReasonerManager().classifyAsynchronously(Set.of(InferenceType.CLASS_HIERARCHY));
    }

    public void stopReasoner() {
        model().getOWLReasonerManager().killCurrentReasoner();
    }

    private ProtegeOWLReasonerInfo hermitPlugin() {
        return model().getOWLReasonerManager().getInstalledReasonerFactories().stream()
                .filter(info -> info.getReasonerName().startsWith("HermiT"))
                .findFirst()
                .orElseThrow();
    }

    /** Clicks the "?" button of the row that shows this text in one of Protégé's description lists. */
    public void clickQuestionMark(String path, String text) throws Exception {
        OWLFrameList<?> list = find(path, OWLFrameList.class);
        for (int i = 0; i < list.getModel().getSize(); i++) {
            Object row = list.getModel().getElementAt(i);
            if (row instanceof OWLFrameSectionRow && shows((OWLFrameSectionRow<?, ?, ?>) row, text)) {
                for (Object button : buttons(list, i)) {
                    if (((MListButton) button).getName().startsWith("Explain")) {
                        Rectangle bounds = ((MListButton) button).getBounds();
                        Screen.mouse(list, (int) bounds.getCenterX(), (int) bounds.getCenterY(), 1);
                        return;
                    }
                }
            }
        }
        throw new NoSuchElementException(text);
    }

    private boolean shows(OWLFrameSectionRow<?, ?, ?> row, String text) {
        return row.getManipulatableObjects().stream().map(model()::getRendering).anyMatch(text::equals);
    }

    private static List<?> buttons(OWLFrameList<?> list, int row) throws ReflectiveOperationException {
        var placed = MList.class.getDeclaredMethod("getButtons", int.class);
        placed.setAccessible(true);
        return (List<?>) placed.invoke(list, row);
    }

    private OWLEntity entity(String name) {
        OWLEntity entity = model().getOWLEntityFinder().getOWLEntity(name);
        if (entity == null) {
            throw new NoSuchElementException(name);
        }
        return entity;
    }

    OWLModelManager model() {
        return kit().getOWLModelManager();
    }

    private OWLEditorKit kit() {
        ServiceReference<?> reference = context.getServiceReference(EditorKit.class.getName());
        if (reference == null) {
            throw new NoSuchElementException("the editor");
        }
        return (OWLEditorKit) context.getService(reference);
    }
}
