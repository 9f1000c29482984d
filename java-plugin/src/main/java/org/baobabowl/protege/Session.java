package org.baobabowl.protege;

import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.swing.SwingUtilities;
import org.baobabowl.protege.model.Fact;
import org.baobabowl.protege.model.OboStorer;
import org.baobabowl.protege.model.Renaming;
import org.baobabowl.protege.model.Snapshots;
import org.baobabowl.protege.model.Snapshots.Effect;
import org.baobabowl.protege.model.Syntax;
import org.baobabowl.protege.service.Request;
import org.baobabowl.protege.service.Service;
import org.baobabowl.protege.work.Problem;
import org.protege.editor.owl.OWLEditorKit;
import org.protege.editor.owl.model.OWLEditorKitHook;
import org.protege.editor.owl.model.OWLModelManager;
import org.protege.editor.owl.model.event.EventType;
import org.protege.editor.owl.model.event.OWLModelManagerListener;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.model.OWLEntity;
import org.semanticweb.owlapi.model.OWLObject;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyChange;
import org.semanticweb.owlapi.model.OWLOntologyChangeListener;
import org.semanticweb.owlapi.model.parameters.Imports;

/** What the views of one Protégé window share: the service, the snapshots and the pinned facts. */
public final class Session extends OWLEditorKitHook {
    /** Listeners hear these on the Swing thread. */
    public enum Event {
        /** Another ontology is active, or this one was reloaded. */
        ONTOLOGY,
        AXIOMS,
        /** A score, an assumption or a decision. */
        EVIDENCE,
        PINS,
        RENDERING
    }

    private static final Pattern SPACE = Pattern.compile("\\s+");

    public final Service service = new Service();
    private final Snapshots snapshots = new Snapshots();
    private final Set<OWLAxiom> pins = new LinkedHashSet<>();
    private final Queue<Runnable> awaitingEdit = new ConcurrentLinkedQueue<>();
    private final List<Consumer<Event>> listeners = new CopyOnWriteArrayList<>();
    private final AtomicLong revision = new AtomicLong();
    private final OWLOntologyChangeListener edits = this::edited;
    private final OWLModelManagerListener events = event -> onSwingThread(() -> happened(event.getType()));
    private OWLOntology shown;
    /** Null unless events are being held back. */
    private Set<Event> held;

    public static Session of(OWLEditorKit kit) {
        return (Session) kit.get("org.baobabowl.protege.session");
    }

    /** Protégé builds its first window, and reports some events, on threads of its own. */
    public static void onSwingThread(Runnable action) {
        if (SwingUtilities.isEventDispatchThread()) {
            action.run();
        } else {
            SwingUtilities.invokeLater(action);
        }
    }

    @Override
    public void initialise() {
        OboStorer.install(model().getOWLOntologyManager());
        model().addOntologyChangeListener(edits);
        model().addListener(events);
    }

    @Override
    public void dispose() {
        model().removeOntologyChangeListener(edits);
        model().removeListener(events);
        service.close();
    }

    public OWLEditorKit kit() {
        return getEditorKit();
    }

    public OWLModelManager model() {
        return getEditorKit().getOWLModelManager();
    }

    public OWLOntology active() {
        return model().getActiveOntology();
    }

    public boolean contains(OWLEntity entity) {
        return active().containsEntityInSignature(entity, Imports.INCLUDED);
    }

    /** Protégé's current rendering, on one line. */
    public String rendering(OWLObject object) {
        return SPACE.matcher(model().getRendering(object)).replaceAll(" ").strip();
    }

    public void select(OWLEntity entity) {
        kit().getOWLWorkspace().getOWLSelectionModel().setSelectedEntity(entity);
    }

    /** A request about the ontology as it stands now. */
    public <T> Request<T> request(String operation, Class<T> answer) throws Problem {
        return new Request<>(operation, snapshots.take(active()), answer);
    }

    /** Likewise, with the pinned facts held true. */
    public <T> Request<T> whatIf(String operation, Class<T> answer) throws Problem {
        List<OWLAxiom> given = pins();
        return request(operation, answer)
                .withLater("given", () -> given.stream().map(Syntax::manchester).toArray());
    }

    /** Grows with every edit that may change an answer. */
    public long revision() {
        return revision.get();
    }

    public List<OWLAxiom> pins() {
        return List.copyOf(pins);
    }

    public void pin(Collection<Fact> facts, boolean holds) {
        for (Fact fact : facts) {
            pins.remove(fact.axiom(!holds));
            pins.add(fact.axiom(holds));
        }
        fire(Event.PINS);
    }

    public void unpin(Collection<OWLAxiom> facts) {
        facts.forEach(pins::remove);
        fire(Event.PINS);
    }

    /** Runs once, on the Swing thread, after the next edit, undo or redo of any kind. */
    public void afterNextEdit(Runnable action) {
        awaitingEdit.add(action);
    }

    /** The listeners hear of what happens meanwhile only afterwards, so that no view asks about half an edit. */
    public void holdingEvents(Runnable action) {
        Set<Event> missed = EnumSet.noneOf(Event.class);
        held = missed;
        try {
            action.run();
        } finally {
            held = null;
            missed.forEach(this::fire);
        }
    }

    public void addListener(Consumer<Event> listener) {
        listeners.add(listener);
    }

    public void removeListener(Consumer<Event> listener) {
        listeners.remove(listener);
    }

    private void edited(List<? extends OWLOntologyChange> changes) {
        while (!awaitingEdit.isEmpty()) {
            SwingUtilities.invokeLater(awaitingEdit.remove());
        }
        Renaming.in(changes).ifPresent(renaming -> SwingUtilities.invokeLater(() -> follow(renaming)));
        Effect effect = Effect.NONE;
        for (OWLOntologyChange change : changes) {
            Effect one = snapshots.noteEdit(change);
            effect = one.compareTo(effect) > 0 ? one : effect;
        }
        if (effect != Effect.NONE && changes.stream().anyMatch(this::touchesClosure)) {
            revision.incrementAndGet();
            fire(effect == Effect.AXIOMS ? Event.AXIOMS : Event.EVIDENCE);
        }
    }

    /** While the user undoes or redoes, the history already holds the followers. */
    private void follow(Renaming renaming) {
        if (!model().getHistoryManager().canRedo()) {
            model().applyChanges(renaming.followers(active()));
        }
    }

    private boolean touchesClosure(OWLOntologyChange change) {
        return active() != null && active().getImportsClosure().contains(change.getOntology());
    }

    private void happened(EventType type) {
        if (type == EventType.ENTITY_RENDERER_CHANGED || type == EventType.ENTITY_RENDERING_CHANGED) {
            fire(Event.RENDERING);
        } else if (type == EventType.ONTOLOGY_RELOADED || shown != active()) {
            shown = active();
            pins.clear();
            startAfresh(Event.ONTOLOGY);
        } else if (type == EventType.ONTOLOGY_LOADED) {
            startAfresh(Event.AXIOMS);
        }
    }

    private void startAfresh(Event event) {
        snapshots.clear();
        revision.incrementAndGet();
        fire(event);
    }

    /** Later, because Protégé holds a lock while it reports an edit, and drops for good a listener that throws. */
    private void fire(Event event) {
        SwingUtilities.invokeLater(() -> {
            if (held == null) {
                listeners.forEach(listener -> listener.accept(event));
            } else {
                held.add(event);
            }
        });
    }
}
